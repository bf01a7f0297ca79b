"""Classes of words, as bits. To teach a rule another word, add it to its class here."""

from collections import Counter

CLASSES_OF_WORD: Counter[str] = Counter()
CLASSES_OF_VERB: Counter[str] = Counter()  # by lemma
_bits = (1 << position for position in range(63))


def _new_class(classes_of: Counter[str], members: str) -> int:
    bit = next(_bits)
    classes_of.update(dict.fromkeys(members.split(), bit))
    return bit


def _words(members: str) -> int:
    return _new_class(CLASSES_OF_WORD, members)


def _verbs(lemmas: str) -> int:
    return _new_class(CLASSES_OF_VERB, lemmas)


# Auxiliaries, where a verb phrase follows them.
BE = _verbs("be")
HAVE = _verbs("have")
DO = _verbs("do")
GET = _verbs("get")
WILL = _verbs("will")
PERMISSION = _verbs("may can could might")
IS_OR_HAS = _words("'s s")

NEGATION = _words("not n't nt n t never")
ONLY = _words("only just merely")  # "not only" negates nothing
BUT = _words("but yet")
OR = _words("or")
NOR = _words("nor neither")
INSTEAD = _words("rather instead")
BY = _words("by")
FOR = _words("for")
TO = _words("to")
AS = _words("as")
IT = _words("it")
WHETHER = _words("whether if")
RELATIVE_PRONOUN = _words("who whom which that")
THAT = _words("that")
WHO = _words("who whom")
WHAT = _words("what whatever")
QUESTION_MARK = _words("? ?? ??? ?! !? ????")
# These tie a sentence to the one before, so a statement that stands alone leaves them out.
CONNECTIVE = _words(
    """however therefore thus hence moreover furthermore nevertheless nonetheless consequently
    accordingly additionally meanwhile besides anyway indeed"""
)
OPENING_CONNECTIVE = _words("so yet plus")  # only at the start of a clause
# "Any tenant who smokes" does not say that a tenant smokes.
ANY = _words(
    """any anyone anybody anything no none nobody nothing whoever whatever whichever every each
    everyone everybody"""
)
NO = _words("no none nobody nothing neither")
INDEFINITE = _words("a an someone somebody something")
# "The day we met" lacks an adverbial, and "the man we met" an object.
ADVERBIAL_NOUN = _words(
    """time times day days night week month year years moment minute instant morning evening way
    ways reason reasons place places extent"""
)
# "The fact that it leaks" and "sorry that it leaks" say that it does.
FACT = _words("fact aware disappointed glad happy pleased proud sad sorry surprised upset")

# Verbs whose subject is the `speaker` of their complement.
SAYING = _verbs(
    """accuse acknowledge add admit advise affirm agree allege announce answer argue ask assert
    assure beg boast caution certify charge claim comment complain concede conclude confess confirm
    contend continue counter cry declare demand deny disclose dispute emphasise emphasize estimate
    exclaim explain forecast guarantee hint indicate inform insist joke maintain mention murmur
    mutter note notify observe order pledge post predict proclaim promise propose protest recall
    recommend reiterate remark remind repeat reply report request respond retort reveal rule say
    scream shout sigh speculate state stress suggest swear tell testify threaten tweet urge vow warn
    warrant whisper write yell"""
)
THINKING = _verbs(
    """anticipate assume believe bet consider doubt expect fear feel figure guess hope imagine
    presume reckon suppose suspect think wonder worry"""
)
REPORTING = SAYING | THINKING
REFUSING = _verbs("decline refuse")
ASKING = _verbs("ask check decide determine doubt know remember say see tell test wonder")
# "She knows that it leaks" says that it leaks.
FACTIVE = _verbs("discover forget know learn notice realise realize regret remember")
# So do "it began to leak" and "she made it leak", unless they are negated.
IMPLICATIVE = _verbs(
    "begin cause commence continue end force get happen help keep make manage proceed resume start"
)

# Control. An infinitive's subject is its governor's object or, where there is none, the subject.
# These verbs always have an object before an infinitive, though it may have moved away:
OBJECT_CONTROL = _verbs(
    """advise allow appoint authorise authorize believe compel convince direct empower enable
    encourage entitle force instruct invite make oblige order permit persuade prompt remind require
    teach tell urge"""
)
# These pass on their subject in spite of an object: "She promised him to stay".
SUBJECT_CONTROL = _verbs("promise owe spend take use waste")
# After these, the object acts: "kept him from leaving", unlike "played a part in winning".
PREPOSITION_OF_OBJECT = _words("as for from of")
# These do not say who is to act: "She suggested leaving".
NO_CONTROL = _verbs(
    """advise advocate allow discuss enable encourage entail facilitate forbid include involve mean
    permit prohibit recommend require say suggest"""
)
# These keep "it" as the subject: "It is likely to rain", unlike "It is hard to say".
RAISING_ADJECTIVE = _words("able about apt bound certain due likely ready set sure unable unlikely")
# With these the subject is the infinitive's object: "The lid is hard to open".
TOUGH_ADJECTIVE = _words(
    """comfortable difficult easier easiest easy expensive fun hard harder impossible nice pleasant
    simple tough tricky worth"""
)

# A noun phrase after these describes the subject.
LINKING = _verbs("be become remain seem")
# The second of two noun phrases after these describes the first: "They named him captain".
NAMING = _verbs("appoint call consider declare deem dub elect label name rename term")
# These take no object, and so have no passive.
INTRANSITIVE = _verbs(
    """appear arise arrive become belong come depart die disappear emerge exist fall go happen laugh
    lie listen live look occur remain rise sit sleep smile stay talk wait"""
)
# Nor do these share the object of the next verb: "She turned and shut the door".
OFTEN_INTRANSITIVE = INTRANSITIVE | _verbs(
    """agree begin collapse cry decline fail grow hurry nod pause return run stand stop travel try
    turn wake walk work"""
)
# These take a recipient as well as an object.
GIVING = _verbs(
    """ask award charge cost give grant hand lend offer owe pay promise sell send show teach tell"""
)
