"""Write a made-up input for a program whose package has none of the right size."""

import math
import random
import struct
import sys
import wave
from pathlib import Path


def picture(path: Path) -> None:
    """Smooth shades, edges and some noise, as a PPM file."""
    side, noise = 1024, random.Random(1)
    shade = [int(50 + 45 * math.sin(i / 37)) for i in range(3 * side)]
    pixels = bytes(
        shade[x + y * colour] + 120 * ((x // 90 + y // 70) % 2) + noise.getrandbits(3)
        for y in range(side) for x in range(side) for colour in range(3)
    )
    path.write_bytes(f"P6\n{side} {side}\n255\n".encode() + pixels)


def music(path: Path) -> None:
    """Two minutes of notes in stereo, as a WAV file."""
    rate, noise = 44100, random.Random(1)
    notes = [
        struct.pack(f"<{rate}h", *(
            int(9000 * math.exp(-i / 20000) * math.sin(i // 2 * pitch * (2 + i % 2) / 100))
            + noise.getrandbits(8) for i in range(rate)
        ))
        for pitch in (2.0, 2.245, 2.52, 2.67, 2.997)
    ]
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(noise.choice(notes) for _ in range(240)))


def documents(path: Path) -> None:
    """Sparse rows of words in two classes, in LIBSVM's format."""
    words, noise = 5000, random.Random(1)
    leaning = [noise.random() - 0.5 for _ in range(words + 1)]
    with path.open("w") as file:
        for _ in range(4000):
            used = sorted({1 + int(words * noise.random() ** 3) for _ in range(80)})
            score = sum(leaning[word] for word in used) + 3 * (noise.random() - 0.5)
            print(1 if score > 0 else -1, *(f"{w}:{noise.random():.2f}" for w in used), file=file)


def antenna(path: Path) -> None:
    """A Yagi of 30 elements and its pattern, as NEC's cards."""
    cards = ["CM Yagi", "CE"]
    for element in range(30):
        x, half = 0.2 * element, 0.25 - 0.002 * element
        cards.append(f"GW {element + 1} 31 {x:.2f} {-half:.3f} 0 {x:.2f} {half:.3f} 0 0.002")
    cards += ["GE 0", "EX 0 2 16 0 1 0", "FR 0 1 0 0 290 0", "RP 0 19 37 1000 0 0 10 10", "EN\n"]
    path.write_text("\n".join(cards))


def proteins(path: Path) -> None:
    """A family of sequences, each descended from an earlier one, in FASTA's format."""
    acids, noise = "ACDEFGHIKLMNPQRSTVWY", random.Random(1)
    family = ["".join(noise.choices(acids, k=300))]
    while len(family) < 9:
        family.append("".join(
            acid if noise.random() < 0.7 else "".join(noise.choices(acids, k=length))
            for acid in noise.choice(family) for length in noise.choices((0, 1, 2), (1, 20, 1))
        ))
    path.write_text("".join(f">p{number}\n{text}\n" for number, text in enumerate(family)))


MAKERS = {".ppm": picture, ".wav": music, ".svm": documents, ".nec": antenna, ".fa": proteins}

if __name__ == "__main__":
    MAKERS[Path(sys.argv[1]).suffix](Path(sys.argv[1]))
