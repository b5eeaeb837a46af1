"""Words that stand before and after an article, or the letter "a"."""

from coherlint.english.function_words import FUNCTION_WORDS

LEADS_TO_A_NOUN = frozenset(
    "about above across after against along among around as at before behind below between "
    "beyond by during for from in inside into like of on onto outside over past since than through "
    "to toward towards under until upon using via with within without "
    "although because but else however if once that then though unless when whenever where "
    "whereas whether while is are was were be has have had all both".split()
)
TRANSITIVE_VERBS = frozenset(
    "accept affect allow approve archive ask avoid block break build cache calculate call cancel "
    "check choose clean clear click clone close collect compile complete compress compute "
    "configure confirm consult contact contain copy count cover create cut declare decode decrypt "
    "define delete deploy describe destroy detect determine disable discard display download "
    "drain drop edit emit empty enable encode encrypt enforce ensure enter evaluate examine "
    "exceed execute expect explain extract fetch fill find fix flush follow generate handle hold "
    "identify ignore implement import improve include inform initialize inspect install invoke "
    "keep kill launch leave list load lock lose maintain make manage mark match measure meet mend "
    "modify monitor mount need notify omit open override own parse paste pick place prefer "
    "prepare press prevent print process produce protect provide publish pull put query raise "
    "reach read reboot rebuild receive record recreate refresh register reject reload remember "
    "remove rename renew repair repeat replace require reset respect restart restore retry reuse "
    "review revoke rinse rotate run save scan schedule search see select serve set share show "
    "sign simplify skip sort specify split start stop store summarize support take tell test "
    "throw track trigger trust understand uninstall unlock unpack unzip upload use validate "
    "verify view violate visit want wash watch wrap".split()
)
"""Verbs that take their object at once. After "go" or "added", a preposition is missing."""
NAMES_A_WORD = frozenset(
    "article band bug duplicate duplication error keyword mistake pattern prefix repetition slip "
    "stopword string token typo word".split()
)
NOUNS_AFTER_AN = frozenset(
    "account actor adapter administrator agent alert algorithm alternative answer app apple "
    "application approach archive argument array article assumption attacker edition editor email "
    "endpoint engineer entity entry enumeration environment error event example exception "
    "explanation expression extension hour icon idea identifier image implementation instance "
    "integer interface interval introduction issue item iterator object operand operation "
    "operator option organization overview owner umbrella".split()
)
NOUNS_AFTER_A = frozenset(
    "browser bug button client cluster column command component configuration connection "
    "container copy database developer dictionary directory document domain feature field file "
    "folder function job key keyword library line link list message method model module network "
    "notification number package page parameter password path platform plugin pointer policy "
    "problem program project property proposal queue request response script section server "
    "service session string system table task template test token tool type user value variable "
    "version warning way window".split()
)
SHORT_WORDS = NOUNS_AFTER_A | frozenset(
    "fake false fast few field final first fix flag float fork form frame free fresh full half "
    "hand handy hard hash head high hook host house huge human label large late lead level "
    "light limit little live local lock log long look loop lot low machine main man map match "
    "menu meta mix mode month more much multi name new nice node non note null range rare raw "
    "real red release resource result review role room root route row rule run safe schema "
    "scope search second secret set sheet shell short side sign site size slash slow small "
    "smart source space specific stack stand state step stream strict strong struct style sub "
    "subset switch symbol syntax".split()
)
NEVER_AFTER_AN_ARTICLE = FUNCTION_WORDS - {"else", "if"} | frozenset(
    "all already always another anything equal equals end ever even often only out".split()
)
"""After one of these, "a" is a letter or a stray word, and "an" is a slip for "and"."""
ONLY_LABELS = frozenset("appendix figure let letter option plan variable vitamin".split())
LABELS = ONLY_LABELS | frozenset(
    "argument array axis case class coefficient column constant element factor field item key "
    "list matrix node number object operand panel parameter part point press row scalar side step "
    "string team tensor term type value vector version vertex".split()
)
"""Before the letter. Most are verbs too, as in "list a error", so they do not decide alone."""
LABELLED_NOUNS = frozenset(
    "and argument array attribute axis button channel coefficient column command component "
    "element field flag href in is key matrix of operand option or parameter property record "
    "register tag term to value values variable vector".split()
)
"""After the letter, as in "the a tag"."""
BEFORE_AN_ARTICLE = frozenset("as be has have is provide provides was with".split())
OPENS_A_CLAUSE = frozenset(["", *"and if now once so that then until when while ,".split()])
