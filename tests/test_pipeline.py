from coherlint import Linter
from coherlint.models.adapters.passage import PassageAdapter
from pages import CLEAN, INTRUDER, PASTED


def test_the_screen_spares_the_network_sound_passages(monkeypatch):
    def findings(sensitivity):
        passages.clear()
        report = Linter(cache=False, sensitivity=sensitivity).check(page)
        return [finding.text for finding in report.findings], len(passages)

    passages, infer = [], PassageAdapter.infer
    monkeypatch.setattr(PassageAdapter, "infer", lambda *given: passages.append(1) or infer(*given))
    page = "\n".join([PASTED, *(CLEAN.replace("Caching", f"Caching {n}") for n in range(4))])
    (screened, few), (whole, all_of_them) = findings("normal"), findings("high")
    assert screened == whole == [INTRUDER]
    assert (few, all_of_them) == (1, 6)
