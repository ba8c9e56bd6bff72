-- Works the interpreter's loops: tables, strings, patterns, numbers, the collector and the compiler.
-- Each part checks its result against a known value, or against a second way to compute it.

local composite, primes = {}, 0
for i = 2, 200000 do
  if not composite[i] then
    primes = primes + 1
    for multiple = i * i, 200000, i do composite[multiple] = true end
  end
end
assert(primes == 17984)

local numbers, state, sum = {}, 1, 0
for i = 1, 20000 do
  state = (state * 1103515245 + 12345) & 0x7fffffff
  numbers[i], sum = state, sum + state
end
table.sort(numbers)
for i, number in ipairs(numbers) do
  assert(i == 1 or numbers[i - 1] <= number)
  sum = sum - number
end
assert(sum == 0)

for length = 0, 300 do
  local text = ("Weft 9"):rep(51):sub(1, length)
  local bytes = {text:byte(1, -1)}
  assert(#bytes == length and string.char(table.unpack(bytes)) == text)
  assert(text:reverse():reverse() == text and text:reverse():sub(1, 1) == text:sub(-1))
  assert(text:upper():lower() == text:lower())
  assert(select(2, text:gsub("%d", "")) == length // 6)
  assert(load("return " .. ("%q"):format(text))() == text)
end

for size = 1, 16 do
  for _, order in ipairs({"<", ">"}) do
    assert(string.unpack(order .. "i" .. size, string.pack(order .. "i" .. size, -100)) == -100)
  end
end
assert(utf8.len(utf8.char(72, 228, 8364, 128512)) == 4)
assert(tonumber("zz", 36) == 1295 and tonumber("0x1.8p1") == 3.0)

local counts = {}
for word in ("warp and weft and warp "):rep(5000):gmatch("%a+") do
  counts[word] = (counts[word] or 0) + 1
end
assert(counts.warp == 10000 and counts.weft == 5000)

local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
assert(fibonacci(24) == 46368)
assert(load(string.dump(function(a, ...) return a + select("#", ...) end))(1, nil, nil) == 3)

local squares = coroutine.wrap(function() for i = 1, 1000 do coroutine.yield(i * i) end end)
for i = 1, 1000 do assert(squares() == i * i) end
assert(not pcall(error, "expected"))

local weak = setmetatable({}, {__mode = "v"})
for i = 1, 5000 do weak[i] = {i} end
collectgarbage()
assert(next(weak) == nil)

print("all checks passed")
