-- Strings, tables, closures, sorting and arithmetic.
local text = io.open(arg[1]):read("a")
local counts, words = {}, {}
for word in text:lower():gmatch("%a+") do counts[word] = (counts[word] or 0) + 1 end
for word, count in pairs(counts) do words[#words + 1] = ("%5d %s"):format(count, word) end
table.sort(words)
print(table.concat(words, "\n"), #text:gsub("%s+", " "))

local function tree(depth) return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)} end
local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end
for depth = 4, 13 do print(size(tree(depth))) end

local Point = {}
Point.__index = Point
function Point:step() self.x, self.y = self.y, (self.x * 0.9 + math.sqrt(self.y + 1)) % 7 end
local point = setmetatable({x = 0, y = 1}, Point)
for _ = 1, 50000 do point:step() end
for i = 1, 300 do load(("local a = %d; for i = 1, 3 do a = a + i * 2 end return a"):format(i))() end
