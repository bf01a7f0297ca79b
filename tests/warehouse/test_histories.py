import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from tests.warehouse.histories import KINDS, History
from tests.warehouse.memory_store import MemoryStore

PLACES = st.integers(0, 5)
KILLS = st.none() | st.integers(0, 8)  # after so many commits
OPTIONS = [
    *({"text_column": name} for name in ("text", "title")),
    *({"keep_columns": names} for names in ((), ("tag",))),
    *({"source": name} for name in ("", "c")),
]


class Nights(RuleBasedStateMachine):
    @initialize(kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=3))
    def first_night(self, kinds):
        self.scratch = Path(tempfile.mkdtemp())
        self.history = History(self.scratch / "in", MemoryStore())
        for kind in kinds:
            self.history.add(kind)
        self.history.night()

    def teardown(self):
        if hasattr(self, "history"):
            self.history.night(prune=True)
            shutil.rmtree(self.scratch)

    def _name(self, which):
        return list(self.history.items)[which % len(self.history.items)]

    @rule(kind=st.sampled_from(KINDS))
    def add(self, kind):
        self.history.add(kind)

    @precondition(lambda self: self.history.items)
    @rule(which=PLACES, change=st.sampled_from(["shorten", "empty", "rename", "remove", "write"]))
    def change_a_file(self, which, change):
        getattr(self.history, change)(self._name(which))

    @precondition(lambda self: self.history.items)
    @rule(which=PLACES, change=st.sampled_from(["edit", "corrupt"]), place=PLACES)
    def change_a_record(self, which, change, place):
        getattr(self.history, change)(self._name(which), place)

    @rule(prune=st.booleans(), kill_after=KILLS)
    def night(self, prune, kill_after):
        self.history.night(prune=prune, kill_after=kill_after)

    @rule(changes=st.sampled_from(OPTIONS), kill_after=KILLS)
    def change_options(self, changes, kill_after):
        self.history.change_options(kill_after, **changes)

    @rule(place=PLACES)
    def forget(self, place):
        self.history.forget(place)


TestAnyHistoryKeepsTheGuarantees = Nights.TestCase
TestAnyHistoryKeepsTheGuarantees.settings = settings(
    max_examples=60,
    stateful_step_count=20,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # add Phase.shrink for a shorter history, once one fails
    suppress_health_check=list(HealthCheck),
)
