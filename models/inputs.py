"""The files that the corpus's workloads read. Every run makes the same bytes."""

import json
import math
import re
import struct
import wave
from pathlib import Path
from random import Random


def write_music(path: Path, random: Random) -> None:
    """Eight seconds of plucked notes over a little noise, in stereo."""
    frames = bytearray()
    for _ in range(32):
        step = 2 * math.pi * 110 * 2 ** (random.randrange(36) / 12) / 44100
        for i in range(11025):
            tone = math.sin(i * step) + 0.4 * math.sin(3.01 * i * step)
            level = 14000 * math.exp(-i / 4000) * tone
            frames += struct.pack("<hh", int(level + random.gauss(0, 200)), int(level * 0.6))
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(frames)


def photo(random: Random) -> bytes:
    """Smooth shapes with some grain, 640 by 480."""
    pixels = bytearray()
    for y in range(480):
        for x in range(640):
            shade = math.sin(x / 17 + 3 * math.sin(y / 31)) * math.cos(y / 13 + x * y / 9000)
            grey = 125 + 80 * shade + random.uniform(-5, 5)
            pixels += bytes([int(grey + x / 20), int(grey), int(grey - y / 15)])
    return b"P6\n640 480\n255\n" + pixels


def records(random: Random, words: list[str]) -> dict[str, str]:
    """The same entries as JSON, XML and YAML."""
    rows = [
        (number, random.choice(words), round(random.uniform(0, 999), 2),
         " ".join(random.choices(words, k=random.randrange(1, 14))) + random.choice("...é!"))
        for number in range(3000)
    ]
    objects = [
        {"id": n, "name": name, "price": price, "tags": note.split()[:3], "note": note,
         "sold": price > 700}
        for n, name, price, note in rows
    ]
    elements = "".join(
        f'  <item id="{n}" name="{name}">\n    <price>{price}</price>\n'
        f"    <note>{note}</note>\n  </item>\n" for n, name, price, note in rows
    )
    mappings = "".join(
        f'- id: {n}\n  name: {name}\n  prices: [{price}, 1]\n  note: "{note}"\n'
        for n, name, price, note in rows[:400]
    )
    return {"records.json": json.dumps(objects, indent=1, ensure_ascii=False),
            "records.xml": f"<items>\n{elements}</items>\n", "records.yaml": mappings}


def formula(random: Random) -> str:
    """Random 3-SAT, at the density where it is hardest."""
    clauses = [
        " ".join(str(v * random.choice((1, -1))) for v in random.sample(range(1, 201), 3)) + " 0\n"
        for _ in range(870)
    ]
    return "p cnf 200 870\n" + "".join(clauses)


def graph(random: Random) -> str:
    edges = [f"e {a} {b}\n" for a in range(1, 161) for b in range(1, a) if random.random() < 0.6]
    return f"p edge 160 {len(edges)}\n" + "".join(edges)


def genes(random: Random) -> str:
    """Aligned sequences, each a mutated copy of an earlier one."""
    family = [random.choices("ACGT", k=400)]
    for _ in range(40):
        parent = random.choice(family)
        family.append([random.choice("ACGT") if random.random() < 0.08 else b for b in parent])
    return "".join(f">gene{i}\n{''.join(gene)}\n" for i, gene in enumerate(family))


def grammar(random: Random) -> str:
    """A language of many statements over a tower of operators."""
    tokens = [f"KEY{i}" for i in range(150)] + [f"OP{i}" for i in range(40)]
    rules = ["block: | block statement ';'", "e40: NAME | '(' e0 ')' | NAME '[' e0 ']'"]
    rules += [f"e{i}: e{i + 1} | e{i} OP{i} e{i + 1}" for i in range(40)]
    for i in range(150):
        parts = random.choices(["e0 ','", "NAME ':'", "'{' block '}'"], k=random.randrange(1, 6))
        rules.append(f"statement: KEY{i} {' '.join(parts)} {{ $$ = $1 + {i}; }}")
    return f"%token NAME {' '.join(tokens)}\n%%\n" + ";\n".join(rules) + ";\n"


def assembly(random: Random) -> str:
    routines = [
        f"part{i}: ldx #{random.randrange(256)}\nloop{i}: lda $2000+{i},x ; fetch\n"
        f" {random.choice(['adc', 'eor', 'and'])} #MASK\n sta ($20),y\n dex\n bne loop{i}\n"
        f" jsr part{random.randrange(1500)}\n rts\n" for i in range(1500)
    ]
    return "#define MASK 15\n* = $1000\n" + "".join(routines)


def write_inputs(folder: Path, c_sources: list[Path]) -> None:
    random = Random(1)
    licences = sorted(Path("/usr/share/common-licenses").iterdir())
    prose = "".join(path.read_text() for path in licences if not path.is_symlink())
    words = re.findall(r"[A-Za-z]+", prose)
    texts = {
        "prose": prose,
        "text": prose + "".join(path.read_text() for path in c_sources),
        "pairs": "".join(f"{random.choice(words)}{random.randrange(999)}\n" for _ in range(40000)),
        "points": "".join(
            f"{i} {random.random()} {random.random()} {random.random()}\n" for i in range(3000)
        ),
        "formula.cnf": formula(random),
        "graph.dimacs": graph(random),
        "genes.fasta": genes(random),
        "grammar.y": grammar(random),
        "program.a65": assembly(random),
        **records(random, words),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "photo.ppm").write_bytes(photo(random))
    (folder / "floats").write_bytes(struct.pack("99999f", *map(math.sin, range(99999))))
    write_music(folder / "music.wav", random)
