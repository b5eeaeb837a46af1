"""Train the tagger on fresh slips: many at first, then fewer, with the real ones among them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from coherlint.models.tagger_text import EncodedWords, WordEncoder, unmarked
from coherlint_trainer.files import Row
from coherlint_trainer.hardware import best_device, mixed_precision, processes
from coherlint_trainer.tagger.corpus import DOCS, Corpus, apply_reviews
from coherlint_trainer.tagger.network import Tagger, load_tagger
from coherlint_trainer.tagger.pair_training import (
    PairBatch,
    agreement,
    pair_batches,
    pair_loss,
)
from coherlint_trainer.tagger.recipe import Recipe
from coherlint_trainer.tagger.slips import SlipPlanter, Tagged, sound, tagged_slip
from coherlint_trainer.tagger.statistics import Statistics, Weighted
from coherlint_trainer.tagger.tags import INDEX
from coherlint_trainer.tagger.vocabulary import commonest_pieces
from coherlint_trainer.training.loop import Task, fit
from coherlint_trainer.training.schedule import Progress
from coherlint_trainer.training.teacher import imitation_loss

_CPU_BATCH_TOKENS = 1024
_BATCHES_SORTED_TOGETHER = 40
_VALIDATION_SENTENCES = 2000
_SCREENS_WEIGHT = 0.8
_GENERAL_WORD_WEIGHT = 3
"""Docs are most of the corpus, while the vocabulary must serve essays and letters too."""
_UNSEEN = 0.03
"""A trained tagger's doubt below which most planted slips are no fault."""


class Batch(NamedTuple):
    sentences: list[EncodedWords]
    tags: list[int]
    words: list[list[str]]

    @property
    def texts(self) -> int:
        return len(self.sentences)

    @property
    def tokens(self) -> int:
        return sum(len(sentence.ids) for sentence in self.sentences)

    @property
    def terms(self) -> int:
        return self.tokens


class Sampler:
    """Draws tagged sentences. Each source is read to its end before any of it comes again."""

    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self.rng, self._plan = Random(recipe.seed), recipe.synthesis
        docs, found, self._hard = apply_reviews(corpus.sentences[DOCS])
        self._sentences, self._slips = {**corpus.sentences, DOCS: docs}, corpus.slips + found
        # The slips that a tagger found would only repeat its own leanings.
        statistics = Statistics(docs, corpus.slips)
        self._planter = SlipPlanter(statistics, self._plan.families, self.rng)
        self._sources = Weighted(self._plan.used_sources)
        self._unread: dict[str, list[int]] = {}

    def draw(self, late: bool) -> list[Tagged]:
        phase, rng = self._plan.late if late else self._plan.early, self.rng
        if self._slips and rng.random() < phase.real_share:
            slip = self._slips[self._next("slips", len(self._slips))]
            return [tagged_slip(slip), sound(slip.repaired)]
        if self._hard and rng.random() < phase.hard_share:
            return [sound(self._hard[self._next("hard", len(self._hard))])]
        source = self._sources.draw(rng)
        sentences = self._sentences[source]
        words = sentences[at := self._next(source, len(sentences))]
        if rng.random() < phase.sound_share:
            return [sound(words)]
        if rng.random() < self._plan.spliced_share:
            return [self._planter.splice(words, sentences[at - rng.randint(1, 3)])]
        if rng.random() < self._plan.cut_share:
            return [self._planter.cut(words)]
        count = sum(rng.random() < phase.slips_per_word for _ in words[2:])
        return [self._planter.plant(words, max(1, count))]

    def _next(self, name: str, count: int) -> int:
        if not self._unread.get(name):
            self._unread[name] = self.rng.sample(range(count), count)
        return self._unread[name].pop()


def batched(sentences: Sequence[Tagged], encoder: WordEncoder, tokens: int) -> list[Batch]:
    """Group sentences of like length, up to `tokens` with padding."""
    encoded = [(encoder.encode(words), tags, words) for words, tags in sentences]
    batches = [Batch([], [], [])]
    for row, tags, words in sorted(encoded, key=lambda each: len(each[0].ids)):
        if batches[-1].sentences and (batches[-1].texts + 0.5) * len(row.ids) > tokens:
            batches.append(Batch([], [], []))
        batches[-1].sentences.append(row)
        batches[-1].words.append(words)
        batches[-1].tags.extend(INDEX[tag] for tag in tags)
    return batches


def train(
    recipe: Recipe,
    base: str,
    corpus: Corpus,
    held_out: Corpus,
    out: Path,
    teacher: Path | None = None,
) -> Iterator[float]:
    """Train, yielding the share done after each step, and leave the weights in `out/weights`."""
    torch.manual_seed(recipe.seed)
    schedule, device = recipe.training, best_device()
    tagger, runs = load_tagger(base)
    if tagger.is_deberta and not runs:
        tagger.keep_pieces(commonest_pieces(tagger.tokenizer, _word_counts(corpus), recipe.pieces))
    encoder, sampler = WordEncoder(tagger.tokenizer), Sampler(corpus, recipe)
    if not runs:
        some = corpus.sentences[DOCS][::10]
        pieces = torch.tensor([piece for words in some for piece in encoder.encode(words).ids])
        tagger.tune_pieces(pieces.bincount(minlength=len(tagger.offset_rows)))
    tagger.to(device)
    added = [*tagger.head.parameters(), *tagger.features.parameters(), tagger.offsets.weight]
    added += tagger.screens.parameters()
    pretrained = [weight for weight in tagger.encoder.parameters() if weight.requires_grad]
    pretrained += tagger.pair_head.parameters() if tagger.pair_head else ()
    groups = [{"params": pretrained, "boost": 1}, {"params": added, "boost": 3}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)

    step_tokens = schedule.cuda_step_tokens if device.type == "cuda" else schedule.step_tokens
    most = step_tokens if device.type == "cuda" else _CPU_BATCH_TOKENS
    batch_tokens = min(step_tokens // processes()[1], most)
    ready: list[Batch | PairBatch] = []

    def next_step(progress: Progress) -> list[Batch | PairBatch]:
        while len(ready) < step_tokens // batch_tokens:
            # A run that was stopped must not draw the same sentences again.
            sampler.rng.seed(f"{recipe.seed} {progress.steps} {len(ready)}")
            late, drawn, words = schedule.share(progress) >= recipe.synthesis.late_from, [], 0
            while words < _BATCHES_SORTED_TOGETHER * batch_tokens:
                drawn += (more := sampler.draw(late))
                words += sum(len(tagged.words) for tagged in more)
            ready.extend(batched(drawn, encoder, batch_tokens))
            if tagger.pair_head:
                share = recipe.pairs.share
                count = round(len(ready) * share / (1 - share))
                ready.extend(pair_batches(corpus.pairs, encoder, batch_tokens, count, sampler.rng))
            sampler.rng.shuffle(ready)
        return [ready.pop() for _ in range(step_tokens // batch_tokens)]

    def loss_of(batch: Batch | PairBatch) -> torch.Tensor:
        if isinstance(batch, PairBatch):
            return pair_loss(tagger, batch)
        with mixed_precision(device):
            states = tagger.word_states(batch.sentences)
            logits, screens = tagger.head(states[-1]).float(), tagger.screen_odds(states)
        # A screen learns what the last layer will say, which is less noisy than the tags.
        doubt = 1 - logits.detach().softmax(1)[:, 0]
        foretold = sum(binary_cross_entropy_with_logits(x, doubt, reduction="sum") for x in screens)
        loss = tag_loss(logits, torch.tensor(batch.tags, device=device))
        loss = loss + _SCREENS_WEIGHT * foretold / max(1, len(screens))
        return loss + imitation_loss(logits, teacher_logits(batch)) if teacher_logits else loss

    teacher_logits = _reader(teacher, device) if teacher else None
    progress = Progress()
    task = Task(
        tagger, optimiser, next_step, loss_of, lambda: validate(tagger, held_out), recipe.seed
    )
    for progress in fit(task, schedule, out):
        yield min(1.0, schedule.share(progress))
    if progress.steps and processes()[0] == 0:
        run = {"minutes": round(progress.seconds / 60, 1), "tokens": progress.tokens}
        tagger.save(out / "weights", [*runs, run | {"recipe": asdict(recipe)}])


def _word_counts(corpus: Corpus) -> Counter[str]:
    counts: Counter[str] = Counter()
    for source, sentences in corpus.sentences.items():
        for word, count in Counter(word for words in sentences for word in words).items():
            counts[unmarked(word)] += count * (1 if source == DOCS else _GENERAL_WORD_WEIGHT)
    return counts


def _reader(weights: Path, device: torch.device) -> Callable[[Batch], torch.Tensor]:
    """It may have another tokenizer, so it encodes a batch's words anew."""
    tagger = load_tagger(str(weights))[0].to(device).eval()
    encoder = WordEncoder(tagger.tokenizer)

    @torch.no_grad()
    def logits_of(batch: Batch) -> torch.Tensor:
        with mixed_precision(device):
            logits: torch.Tensor = tagger([*map(encoder.encode, batch.words)])
        return logits

    return logits_of


def tag_loss(logits: torch.Tensor, tags: torch.Tensor) -> torch.Tensor:
    """Cross-entropy, with less weight on slips that the tagger finds all but impossible.

    Some planted slips leave a sound sentence. They cannot be learnt, so their loss stays large.
    """
    doubt = 1 - logits.detach().softmax(1)[:, 0]
    weights = torch.where(tags == 0, 1, (doubt + _UNSEEN / 5) / (doubt + _UNSEEN))
    return (weights * cross_entropy(logits, tags, reduction="none")).sum()


def validate(tagger: Tagger, held_out: Corpus) -> Row:
    """The share of real slips caught when a few published sentences in 1,000 words are flagged."""
    published = held_out.sentences[DOCS]
    published = published[:: max(1, len(published) // _VALIDATION_SENTENCES)]
    scores = fault_scores(tagger, published).sort(descending=True).values
    slips = fault_scores(tagger, [slip.words for slip in held_out.slips])
    wrong = torch.tensor([slip.kind == "wrong" for slip in held_out.slips], dtype=torch.bool)
    words = sum(word[-1].isalnum() for sentence in published for word in sentence)
    result = {}
    for rate in (1, 3):
        caught = (slips > scores[min(rate * words // 1000, len(scores) - 1)]).float()
        for name, chosen in (("broken", ~wrong), ("wrong", wrong)):
            result[f"{name}_at_{rate}"] = round(float(caught[chosen].mean().nan_to_num()), 3)
    return result | (agreement(tagger, held_out.pairs) if tagger.pair_head else {})


@torch.no_grad()
def fault_scores(tagger: Tagger, sentences: Sequence[list[str]]) -> torch.Tensor:
    """For each sentence, the highest log odds of any of its words against `keep`."""
    encoder = WordEncoder(tagger.tokenizer)
    encoded = [*map(encoder.encode, sentences)]
    order = sorted(range(len(encoded)), key=lambda at: len(encoded[at].ids))
    scores = torch.zeros(len(encoded))
    for start in range(0, len(order), 32):
        rows = [encoded[at] for at in order[start : start + 32]]
        with mixed_precision(tagger.offset_rows.device):
            logits = tagger(rows).cpu()
        odds = (logits[:, 1:].logsumexp(1) - logits[:, 0]).split([len(r.firsts) for r in rows])
        scores[order[start : start + 32]] = torch.stack([some.max() for some in odds])
    return scores
