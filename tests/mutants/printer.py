"""Write mutants as C: plainly for the subject, and with every access traced for the reference."""

from syntax import FLOATS, LOOPS, PRECEDENCE

HEADER = '#include "mutant.h"\n'
INTEGER_OPERATORS = ("%", "&", "|", "^", "<<", ">>")
UNARY = 13


class Printer:
    def __init__(self, function, name):
        self.function, self.name = function, name
        self.written = {t.array for t in function.body.targets() if t.kind == "index"}
        self.fields = [p for p in function.parameters if p.in_struct]
        self.plain = [p for p in function.parameters if not p.in_struct]

    def operand(self, node, least=0, is_integer=False):
        """Mutations change types freely, so a cast goes wherever C wants an integer."""
        if is_integer and node.is_float:
            return f"(int){self.operand(node, UNARY)}"
        text, level = self.expression(node)
        return f"({text})" if level < least else text

    def name_of(self, variable):
        if variable.is_global:
            return f"shared_{variable.type}"
        return "job->" * variable.in_struct + variable.name

    def element(self, node, access):
        array, index = self.operand(node.kids[0]), self.operand(node.kids[1], 0, True)
        return f"{array}[{index}]"

    def moved(self, pointer, distance):
        return f"{self.operand(pointer)} + {self.operand(distance, UNARY - 1, True)}"

    def advance(self, pointer, distance):
        return f"{self.operand(pointer)} += {self.operand(distance, 0, True)}"

    def target(self, node, access):
        return self.element(node, access) if node.kind == "index" else self.operand(node)

    def expression(self, node):
        """The text, and how tightly it binds."""
        op, kids = node.text, node.kids
        match node.kind:
            case "number":
                return op, UNARY + 1
            case "name":
                return self.name_of(node.variable), UNARY + 1
            case "index":
                return self.element(node, "READ"), UNARY + 1
            case "call":
                is_integer = op.startswith("__builtin")
                return f"{op}({', '.join(self.operand(k, 0, is_integer) for k in kids)})", UNARY + 1
            case "list":
                return ", ".join(map(self.operand, kids)), 0
            case "cast":
                return f"({op}){self.operand(kids[0], UNARY)}", UNARY
            case "unary":
                return op + self.operand(kids[0], UNARY + 1, op == "~"), UNARY
            case "postfix" if op == "poke":
                return f"poke({self.target(kids[0], 'UPDATE')})", UNARY + 1
            case "postfix":
                return self.target(kids[0], "UPDATE") + op, UNARY
            case "choice":
                test, yes, no = (self.operand(kid, 3) for kid in kids)
                return f"{test} ? {yes} : {no}", 2
            case "binary" if node.is_on_pointer and op == "+":
                return self.moved(*kids), PRECEDENCE[op]
            case "binary":
                level, is_integer = PRECEDENCE[op], op in INTEGER_OPERATORS
                left = self.operand(kids[0], level + (level == PRECEDENCE["<"]), is_integer)
                return f"{left} {op} {self.operand(kids[1], level + 1, is_integer)}", level
            case "assign" if node.is_on_pointer:
                return self.advance(*kids), 1
        target = self.target(kids[0], "WRITE" if op == "=" else "UPDATE")
        is_integer = op[:-1] in INTEGER_OPERATORS
        if is_integer and kids[0].is_float:
            op = "+="
        return f"{target} {op} {self.operand(kids[1], 1, is_integer)}", 1

    def declarator(self, variable):
        type = variable.root.type
        if "POINTER" not in variable.traits:
            return f"{type} {variable.name}" + f"[{variable.length}]" * bool(variable.length)
        restrict = "restrict " * ("RESTRICT" in variable.traits)
        return f"{'const ' * (variable.root not in self.written)}{type} *{restrict}{variable.name}"

    def declaration(self, node):
        if node.variable.is_global:
            return f"extern {node.variable.type} {self.name_of(node.variable)}[];"
        values = [self.operand(kid) for kid in node.kids]
        values = [f"{{{value}}}" if node.variable.length else value for value in values]
        return " = ".join([self.declarator(node.variable), *values]) + ";"

    def loop_body(self, loop):
        return self.block(loop.body)

    def block(self, node):
        return ["    " + line for kid in node.kids for line in self.statement(kid)]

    def statement(self, node):
        kids = node.kids
        match node.kind:
            case "block":
                return [line for kid in kids for line in self.statement(kid)]
            case "declare":
                return [self.declaration(node)]
            case "if":
                otherwise = ["} else {", *self.block(kids[2])] if kids[2:] else []
                return [f"if ({self.operand(kids[0])}) {{", *self.block(kids[1]), *otherwise, "}"]
            case "for":
                first = "".join(self.statement(kids[0])) or ";"
                test = self.operand(kids[1]) if kids[1] else ""
                lines = [f"for ({first} {test}; {self.operand(kids[2])}) {{"]
                lines += [*self.loop_body(node), "}"]
            case "while":
                lines = [f"while ({self.operand(kids[0])}) {{", *self.loop_body(node), "}"]
            case "do":
                lines = ["do {", *self.loop_body(node), f"}} while ({self.operand(kids[0])});"]
            case _:
                return [" ".join(filter(None, [node.text, *map(self.operand, kids)])) + ";"]
        return [node.text] * bool(node.text) + lines

    def ahead_of_function(self):
        return []

    def definition(self):
        body = self.block(self.function.body)
        lines, parameters = [], list(map(self.declarator, self.plain))
        if self.fields:
            members = " ".join(self.declarator(field) + ";" for field in self.fields)
            lines.append(f"struct {self.name} {{ {members} }};")
            parameters.append(f"const struct {self.name} *job")
        lines += self.ahead_of_function()
        lines.append(f"{self.function.returns} {self.name}({', '.join(parameters)}) {{")
        return "\n".join([*lines, *body, "}\n"])


class SubjectPrinter(Printer):
    """Makes functions of the helpers, which the reference has in line."""

    def __init__(self, function, name):
        super().__init__(function, name)
        self.helpers, self.by_reference, self.in_helpers_loop = [], set(), None

    def name_of(self, variable):
        name = super().name_of(variable)
        return f"(*{name})" if variable in self.by_reference else name

    def loop_body(self, loop):
        outer = self.in_helpers_loop
        self.in_helpers_loop = None if outer is None else True
        lines = self.block(loop.body)
        self.in_helpers_loop = outer
        return lines

    def formal(self, variable, passed):
        const = "const " * (variable.root not in self.written)
        if variable.is_array:
            is_alone = sum(other.root is variable.root for other in passed) == 1
            restrict = "restrict " * ("RESTRICT" in variable.traits and is_alone)
            type = f"{const}{variable.root.type} *{restrict}"
        else:
            type = f"{variable.type} "
        return type + "*" * (variable in self.by_reference) + variable.name

    def call(self, helper):
        """What the helper assigns to is passed by reference."""
        own = {node.variable for node in helper.find("declare")}
        used = dict.fromkeys(node.variable for node in helper.find("name"))
        passed = [v for v in used if v not in own and not v.in_struct and not v.is_global]
        changed = {target.variable for target in helper.targets()} & set(passed)
        actuals = ["&" * (v in changed) + self.name_of(v) for v in passed]
        outer = self.by_reference, self.in_helpers_loop
        self.by_reference, self.in_helpers_loop = changed, False
        formals, body = [self.formal(v, passed) for v in passed], self.block(helper)
        self.by_reference, self.in_helpers_loop = outer
        if any(v.in_struct for v in used):
            formals, actuals = [*formals, f"const struct {self.name} *job"], [*actuals, "job"]
        name = f"{self.name}_part{len(self.helpers)}"
        linkage = {"extern": "", "static": "static ", "weak": "__attribute__((weak)) "}[helper.text]
        head = f"{linkage}void {name}({', '.join(formals) or 'void'}) {{"
        self.helpers.append([head, *body, "}"])
        return f"{name}({', '.join(actuals)});"

    def statement(self, node):
        if node.kind == "block" and node.text:
            return [self.call(node)]
        if node.text == "continue" and self.in_helpers_loop is False:
            return ["return;"]
        return super().statement(node)

    def ahead_of_function(self):
        return [line for helper in self.helpers for line in helper]


class TracingPrinter(Printer):
    def name_of(self, variable):
        if variable.in_struct:
            return f"((typeof(job))trace_struct(job))->{variable.name}"
        return super().name_of(variable)

    def traced(self, access, pointer, distance):
        operands = f"{self.operand(pointer)}, {self.operand(distance, 0, True)}"
        return f"TRACE({access}, {pointer.variable.root.type}, {operands})"

    def element(self, node, access):
        return f"(*{self.traced(access, *node.kids)})"

    def moved(self, pointer, distance):
        return self.traced("POINT", pointer, distance)

    def advance(self, pointer, distance):
        return f"{self.operand(pointer)} = {self.moved(pointer, distance)}"

    def declaration(self, node):
        name, text = self.name_of(node.variable), super().declaration(node)
        if node.variable.length:
            is_filled = bool(node.kids) or node.variable.is_global
            text += f" trace_local({name}, sizeof {name}, {is_filled:d});"
        return text

    def loop_body(self, loop):
        return ["    trace_iteration();", *self.block(loop.body)]

    def statement(self, node):
        return super().statement(node)[node.kind in LOOPS and bool(node.text):]

    def describe(self, parameter):
        traits = sorted(parameter.traits) + ["WRITTEN"] * (parameter in self.written)
        fields = f'"{parameter.name}", TYPE({parameter.type}), {parameter.role}'
        return f"{{{fields}, {' | '.join(traits) or 0}}}"

    def caller(self):
        """Calls either build with arguments from an array."""
        function, name = self.function, self.name

        def member(type):
            return "real" if type in FLOATS else "integer"

        def argument(p):
            place = function.parameters.index(p)
            return f"v[{place}].{member(p.type) if p.is_scalar else 'pointer'}"

        arguments, lines = list(map(argument, self.plain)), []
        if self.fields:
            lines.append(f"struct {name} job = {{{', '.join(map(argument, self.fields))}}};")
            arguments.append(f"v[{len(function.parameters)}].pointer ? &job : 0")
        result = f"result->{member(function.returns)} = " * (function.returns != "void")
        lines.append(f"{result}((typeof(&{name}))f)({', '.join(arguments)});")
        head = f"static void call_{name}(Function *f, const Value *v, Value *result)"
        return f"{head} {{ {' '.join(lines)} }}\n"

    def program(self, seed, subject):
        function = self.function
        parameters = list(map(self.describe, function.parameters))
        parameters += ['{"job", TYPE(long), STRUCT}'] * bool(self.fields)
        has_floats = function.returns in FLOATS or any(
            node.variable.root.type in FLOATS if node.variable else node.is_float
            for node in function.body.find("name", "declare", "number", "cast", "call")
        )
        fields = [seed, f"(Function *){self.name}", subject, f"call_{self.name}"]
        fields += [int(function.returns in FLOATS), int(has_floats), len(parameters)]
        fields.append(f"(const Parameter[]){{{', '.join(parameters)}}}")
        return f"{{{', '.join(map(str, fields))}}},\n"


def subject_text(mutant, index, with_pragmas):
    text = SubjectPrinter(mutant.function, f"mutant_{index}").definition()
    lines = text.splitlines(keepends=True)
    return "".join(line for line in lines if with_pragmas or "#pragma" not in line)


def reference_file(mutants):
    """The subjects are weak, so that any part of the batch can be linked with it."""
    text, table = [HEADER], []
    for index, mutant in enumerate(mutants):
        printer = TracingPrinter(mutant.function, f"reference_{index}")
        text += [printer.definition(), printer.caller()]
        text.append(f"__attribute__((weak)) Function mutant_{index};\n")
        table.append(printer.program(mutant.number, f"mutant_{index}"))
    text += ["const Program programs[] = {\n", *table, "};\n"]
    return "".join(text) + f"const int program_count = {len(mutants)};\n"
