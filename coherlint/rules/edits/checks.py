"""Names and figures that an edit changed in one place and left in another."""

from coherlint.rules.edits import edited_figures, edited_names, lost_definitions
from coherlint.rules.rule import Check

CHECKS = (
    Check(
        edited_names.names_left_in_prose,
        advice="Use the new name here too. If the old one is meant, say that it is the old one.",
    ),
    Check(
        edited_names.names_left_in_distant_prose,
        advice="Use the new name here too, unless the old one is still in use.",
        sensitivities=("high",),
    ),
    Check(
        edited_names.names_left_in_code,
        advice="Use the new name in the code too. Readers copy the code.",
    ),
    Check(
        edited_names.names_left_in_other_sentences,
        advice="Use the new name here too, unless these are two different things.",
    ),
    Check(
        edited_figures.figures_left_in_prose,
        advice="Give the new value here too, or leave the value to the code.",
    ),
    Check(
        edited_figures.figures_left_in_code,
        advice="Give the new value in the code too. Readers copy the code.",
    ),
    Check(
        edited_figures.figures_left_in_other_sentences,
        advice="Give the new value here too. A value that is stated once cannot go stale.",
    ),
    Check(
        lost_definitions.uses_without_definition,
        advice="Put the definition back, or change each place that relies on it.",
    ),
    Check(
        lost_definitions.distant_uses_without_definition,
        advice="Put the definition back, unless this example is an excerpt.",
        sensitivities=("high",),
    ),
)
