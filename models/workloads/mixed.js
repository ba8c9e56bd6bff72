// Strings, objects, closures, sorting and arithmetic.
var counts = {};
read(scriptArgs[0]).split("\n").forEach(function (line) {
    (line.toLowerCase().match(/[a-z]+/g) || []).forEach(function (word) {
        counts["_" + word] = (counts["_" + word] || 0) + 1;
    });
});
print(Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a]; })[0]);
print(JSON.stringify(JSON.parse(JSON.stringify(counts))).length);

function Tree(depth) {
    this.children = depth ? [new Tree(depth - 1), new Tree(depth - 1)] : [];
}
Tree.prototype.size = function () {
    return this.children.reduce(function (sum, child) { return sum + child.size(); }, 1);
};
print(new Tree(13).size());

function orbit(x, y) {
    for (var i = 0; i < 300000; i++) {
        var next = (x * 0.9 + Math.sqrt(y + 1)) % 7;
        x = y;
        y = next;
    }
    return y;
}
print(orbit(0, 1));
