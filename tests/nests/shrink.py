"""Make a failing nest smaller for as long as it fails in the same way."""


def simplify(code, still_fails):
    """Try the simpler forms of a piece, then those of its children. Says if any was kept."""
    progress = False
    for simpler in code.simpler:
        before = code.parts
        if len(str(simpler)) < len(str(code)):
            code.parts = [simpler]
            if still_fails():
                code.simpler = []
                progress = True
                break
            code.parts = before
    for child in dict.fromkeys(code.children()):
        progress |= simplify(child, still_fails)
    return progress


def shrink(nest, fails, most_tries=250):
    """Changes the nest in place. `fails` says whether it fails as it stands."""
    answers = {}

    def still_fails():
        text = nest.function()[0]
        if text not in answers and len(answers) < most_tries:
            answers[text] = fails()
        return answers.get(text, False)

    while any([simplify(root, still_fails) for root in nest.roots()]):
        pass
