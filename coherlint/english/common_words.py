"""Everyday words that have one spelling. Compounds such as "website" are left out.

With capitals, one of these is a name, a label or emphasis: "Go", "Save", "MUST". With a hyphen or
a space, it is another word: "re-sign", "may be".
"""

from functools import cache

from coherlint.regex import regex

_ENDING = regex(r"(?<=...)(?:ie[sd]|e?s|ed|ing|ly)$")


def is_common(word: str) -> bool:
    """`word` is in lower case, and may be inflected."""
    known, stem = _known(), _ENDING.sub("", word)
    if word in known or stem == word:
        return word in known
    return not known.isdisjoint((stem, f"{stem}e", f"{stem}y"))


@cache
def _known() -> frozenset[str]:
    return frozenset(_WORDS.split())


_WORDS = """
ability able aboard abort about above abroad absence absolute abstract abstractions abuse accept
acceptable access accessible accidentally accomplish according account accurate achieve acid acquire
across act action active activity actor actual ad adapted add addition additional address adhere
adjust admit adopt adoption adult advance advantage advice advised affair affect afford afraid after
again against age agency agent aggregate aggressive aging ago agree agreement ahead aid aim air
alarm album alert algorithm alias alien aligned alignment alive all allies allocate allocation allow
almost alone along alongside already also alter alternate alternative although always am ambiguity
ambiguous amino among amongst amount an analogous analysis analyze and anger angry animal anime
ankle annotated annotations announced annual anonymous another answer any anymore anyone anything
anyway anywhere apart app appeal appear appearance append apple applicable application appreciate
approach appropriate approval approximately arbitrarily arbitrary arc architecture archive are area
argue argument arise arithmetic arm armor army around array arrest arrive art article artifacts
artist as ashes aside ask asleep aspect assembly assert assertions assets assign assignment assist
associate assume assumption asynchronously at ate atomic atoms attach attack attempt attend
attention attribute aunt authenticated authentication author authority authorization automate
automatic automatically automation avail availability available average avoid awake award aware away
axis baby back background backward bad bag bake balance ball ban band bank bar bare bark base bash
basic basically basis basket bat batch bath battle be beach beans bear beard beast beat beauty
became because become bed been beer before began begin beginning begs begun behalf behave behavior
behaviour behind being belief believe bell belong below belt bench benchmark beneficial benefit best
bet beta better between beyond bias bid big bigger biggest bike bill binary bind bird birth bit bite
black blame blank blew blind block blog blood blow blown blue board boat body bomb bond bone book
boots border bored born borrow boss both bottle bottom bought bound boundary bow bowl box boy braces
brain branch brand bread break breed bridge brief bright bring broad broader broke broken brought
brown browser brush bucket budget buffer bug build built bulk bully bunch bundle burden buried burn
burnt burst bus business busy but button buy by byte cab cabin cable cache cage cake calculate call
caller calm came camera camp campus can cancer candidate candy cannot cap capability capable
capacity capture car carbon card care career careful cargo carry case cash cast castle cat catch
category caught cause cave cell center central cents certain certificate chain chair challenge
chance change channel chaos chapter character charge chart chase chat cheap cheaper check cheer
cheese chef chess chest chief child children chips choice choir choose chose chosen chrome chunks
church circumstances city civil claim clarify clarity class classic clean cleaner clear clearer
clerk click client cliff climb clock clone close closer closest closet closure cloud clown club
cluster coach coal coast coat code coffee coin cold collect collection colony color column coma
combat combination combine come comedy comfortable comic comma command comment commercial commit
committed committee committing common communicate communication community company compare comparison
compatible compilation compile compiler complete completion complex complexity complicated component
compose composition compressed compression compromise computation compute computer concatenated
concept concern concise concrete concurrency concurrent condition conditional conduct conference
confidence confident config configuration configure confirm conflict conform confused confusing
confusion conjunction connect connection consensus consequence conservative consider consideration
consist consistency consistent console constant constraint construct construction constructor
consult consume consumer consumption contact contain container content context continue continuous
contract contrast contribute contribution contributor control controlled controller convenience
convenient convention conversation conversion convert cook cookies cool coop coordinate cop cope
copy core corn corner correct correctness correspond corrupt cost cotton couch could count counter
county couple course court cousin cover coverage craft crash crazy cream create creation credentials
credit crew cried cries crime crisis criteria critical crop cross crowd crown crucial cruel cruise
crush cry cup cure curious curly current curve custom customer customize cut cute cycle dad daily
dam damage dance danger dangerous dark data date day de dead deal death debate debt debug debut
decade decay decide decimal decision deck declaration declarative declare decoding decrease
dedicated deemed deep deeper deer default defeat defend define definitely definition degree delay
delegate delete deliver delivery demand demon demonstrate denied denote depend dependency dependent
deploy deployment depth derive describe description descriptive desert design desirable desire desk
desktop despite destination destroy detail detect detection determine develop developer development
device diagnose diagram dictionary did die died diet differ difference different differentiate
difficult difficulty digits dimensions diner dinner direct direction directive directory dirt dirty
disable disappear discarded discouraged discover discovery discuss discussion dish disk dispatch
display distance distinct distinction distinguish distribute distribution dive diverse divide
division do doctor document documentation does dog doing doll dollar domain done door dot double
doubt down download dozen draft dragon drama dramatically drank draw drawn dream dress drew drink
drive driven driver drop dropped dropping drove drug drunk dry due dug duo duplicate duplication
duration during dust duty dying dynamic dynamically each eager ear earlier earn earth ease easier
easiest easily east easy eat eaten ecosystem edge edit editor effect effective efficiency efficient
effort egg eight either elder element eliminate elite else elsewhere embed embedded ember emit
emitted emphasis empire employed empty enable enclosing encode encounter encourage encrypted end
enemy energy enforce enforcement engage engine enhancements enjoy enough ensure enter entire entity
entry enum environment enzyme equal equality equivalent era error escape especially essential
establish estate estimate et etc ethnic evaluate evaluation even event eventually ever every
everyone everything everywhere evidence evil evolve exact exam examine example excellent except
exception exchange excited exclude exclusive executable execute execution exercise exist existence
exit expand expansion expect expectation expensive experience experiment experimental explain
explanation explicit explore export expose express expression expressive extend extension extensive
extent external extra extract extreme eye face facilitate fact factor factory fail failure fair
fairy faith fake fall fallen false familiar family famous fan far farm farmer fashion fast faster
fat fatal fate father fault favor favorite favour fear feature fed fee feed feedback feel feet fell
fellow felt female fence fetch fever few fewer field fifth fifty fight figure file fill film filter
final financial find fine finish fire firm first fish fit five fix flag flash flask flat fled flee
fleet flew flexibility flexible flies flight floating flood floor flow flower flu fluid fly focus
fog folder folks follow food foot for force foreign forest forever forget forgot fork form formal
format formatted formatting former fort forth forty forum forward fought found foundation four
fourth frame free freedom frequent fresh friend from front frozen fruit fuel full fully fun function
functional functionality fund fundamental fungi funny fur further future gain game gang gap garage
garbage garden gas gather gauge gave gay gear gender gene general generate generation generator
generic genus get getting ghost giant gift gin girl give given glad glass global go goal god goes
going gold golf gone good got gotten grab grade gradually grand grant graph graphical grass grave
great greater green grew grey ground group grow grown growth guarantee guard guess guest guidance
guide guidelines guilt guilty guitar gun guy gym habits had hair half hall hand handle handler handy
hang happen happy hard harder hardware harm has hash hat hatch hate have he head header health
healthy heap hear heard heart heat heavily heavy height held helm help helper helpful hence her here
hero hid hidden hide hierarchy high higher highest highlight hike hill him hint hire his historical
history hit hockey hold hole home honor hood hook hope hopefully horror horse host hot hotel hour
house how however huge human hundred hung hungry hunt hurt hut ice idea ideal identical identifier
identify identity if ignore ill illegal illustrate image imagine immediate immune immutable impact
implement implementation implications implicit implies import importance important impose impossible
improve improvement in include inclusion inclusive income incompatible incomplete incorporate
incorrect increase incremental indeed independent index indicate indication indices indirect
individual industry infer inference inferred infinite influence info inform information
infrastructure inherit initial initialization initialized inject injury inner input insert inside
inspect inspired install installation instance instantiate instead instruct instruction integer
integrate integration intend intent intention intentionally interact interaction interactive
interest interface intermediate internal interpret interval into introduce introduction intuitive
invalid investigate investment invite invocation invoke involve ions iron is island isolated
isolation issue it item iterate iteration its itself jail jar jazz jest job join joint joke journey
joy judge juice jump junk just keep kept kernel key kick kid kill killer kind king kiss kite kitten
knee knew knife knock know knowledge known lab label labor lack lady laid lake land lanes language
lap laptop large larger largest last late latency later latest latter laugh launch law lawn lawyer
lay layer layout lead leader league leak learn least leave led left leg legacy legal lemur length
less let letter letting level leverage library license lie lied life lift light like likelihood
limit limitation line linear link linker list listen lit literal little live load loan local locate
location lock log logged logging logic logical lonely long longer look loop loose lose loss lost lot
loud love lover low lower lowest luck lucky lunch lying machine macro mad made magic maid mail main
maintain maintainer maintenance major majority make makeup male malicious mall man manage management
manager manga manifest manner manual many map mapped mapping march mark market marry mass massive
master match mate material math matrix matter max maximum may maybe mayor me meal mean meaningful
meant measure meat mechanism medal media medium meet member memory men mental mention menu merely
merge mess message met metal meteor method metric mice middle might migrate migration miles milk
million mind mine minimal minimize minimum minor minute mirror miss mistake mitigate mix mob mobile
mocha mock mode model modern modification modify modular module mom moment money monitor monks month
mood moon moral more most motel mother motion motivated motivation motor mounted mouse mouth move
movie much mud multiple murder muscle museum music must mutable mutate my myself naked name nap
narrow nation native natural nature naval navigate near nearby necessarily necessary neck need
negative neither nephew nest net network never new newer next nice niece night nil nine no node
noise none nor normal norms north nose not notable notation note nothing notice notification notify
notion novel now null number numerous nurse object objective observe obtain obvious occasionally
occur occurred ocean odd of off offer office official offset often oil ok okay old older oldest omit
omitted on once one only onto opaque open opera operate operation operational operator opinion
opportunity opposed opposite opt optimal optimization optimize option optional or order ordinary
organ organization organize origin original other otherwise our ourselves out outcome outer outline
output outside outstanding oven over overall overhead overlap overloaded overridden override
overview overwrite owed own owner ownership oxygen pace pack package page paid pain paint pair
palace panic pants paper parade paragraph parallel parameter parent parentheses park parse parser
part partial participate particular party pass password past pasta patch path pattern pay peace peak
pen penalty people per percentage perfect perform performance perhaps period periodically permanent
permission permit permitted persistent person personal perspective pet phase philosophy phone photo
physical piano pick picture pie piece pig pilot ping pink pip pipe pit pitch pizza place plain plan
plane planet planned planning plant plate platform play player please plot plus pm pocket poet
poetry point pointer poker pole police policy poll pond pool poor pop popular populate porch port
portion poses position positive possibility possible possibly post pot potential potto pounds poured
power powerful practical practice precedence preceding precise precision predict predictable prefer
preferable preferred prefix prepare presence present preserve press pressure pretty prevent preview
previous prey price priest primarily primary prime primitive principle print prior priority prison
privacy private prize probably problem problematic procedure proceed process processor produce
product production productive profile profit program programmer programming progress project prom
promise promote prompt proof proper property proposal propose protect protection protocol prototype
proud prove proven provide provider proxy public publish pull puppet puppy pure purpose purse pursue
push put putting qualified quality quantity queen query quest question queue quick quiet quit quite
quotes race racial radio rage raid rail rain rainy raise rally ram ran random rang range rank rape
rapid rare rat rate rather ratio rationale raw reach reachable react read readability readable
readers ready real reality realize realm rear reason reasonable reasonably rebel rebuild receive
recent recipe recognize recommend recommendation record recover recovery recreation recursively red
redirect reduce reduction redundant refer reference referred referring reflect reform regard
regardless region register regressions regular reign reject relate relation relational relationship
relative relax relay release relevant reliability reliable reliably relief reload rely remain
remainder remark remember remote removal remove rename render rent repair repeat replace replacement
replicate reply repo report repository represent representation representative reproduce request
require requirement rescue research resent reserve reset resign resolution resolve resort resource
respect respective respond response responsibility responsible rest restart restore restrict
restriction result retain retire retrieve retry return reveal reverse review reviewers revision
revisit reward rewrite rice rich rid ride right ring rise risk rival river road robot robust rock
rode role roll rom roof room root rope rose rough round route row royal rude ruined rule ruler run
running rural rush rust sad safe safer safety said sail sake salad salary sale salt same sample sand
sang sass sat satisfy sauce save saw say scale scan scared scary scenario scene schedule schema
scheme school scope score scratch screen script sea search season seat second secondary secret
section secure security see seed seek seem seemingly seen segment select selection selector self
sell semantics send senior sense sensible sensitive sent sentence separate separation separator
sequence serialization serialized series serious serve server service session set setting settle
seven several severe sex sexual shadow shall shape share shark sharp she shed shell shift ship
shipped shipping shirt shock shoe shoot shop shore short shorter shot should show shower shown shut
shy sick side sight sign signal signature significant silent silver similar similarities simple
simpler simplest simplicity simplify simply simultaneously since sing singer single sink sister sit
site situation six sixth size skate skill skin skip skipped skull sky slack slave sleep slept slice
slide slightly slips slot sloth slow slower small smaller smallest smart smell smile smoke smooth
snack snake sneak snippet snow so soccer social socket socks soda sofa software soil sold sole solid
solo solution solve some somehow someone something sometimes somewhat somewhere son song soon sort
sought soul sound soup source south space span spare spark speak special specialized specific
specifically specification specify speech speed spell spend spent spirit spite split splitting spoke
sport spot spray spread spring spy squad square stability stable stack staff stage stand standard
standardized star start state statement static statically statistics status stay steal steel steep
stem step stick still stock stole stolen stone stood stop stopped stopping storage store storm story
straight strain strange strategy stray stream street stress strict strike string strip strong struck
struct structure stuck studio study stuff style subject submission submit submitted submitting
subsequent subset substantial substitute subtle succeed success successful such sudden suffer
sufficient suffix sugar suggest suggestion suit suitable suite sum summary summer sun super supply
support suppose sure surface surprise surrounding survey swap sweep sweet swift swim swing switch
sword symbol symbolic syntax system tab table tackle tag tagged tail take taken tale talent talk
tall tank tape tar target task taste taught tax taxi tea teach team tears technical technique
technology tedious teeth tell template temporarily temporary ten tend tennis tent term terminal test
text than thank that the theft their them theme themselves then theory there thereby therefore these
they thick thief thin thing think third thirty this those though thought thousand thread threat
three threshold threw throne through throughout throw thrown thumb thus ticket tie tied tight tiles
time timeout tiny tip tire tissue title to today todo together token told toll tomb tons too took
tool tooth top topic torn total touch tough tour toward tower town toxic toy trace track tracker
trade traditional traffic trail train trait transaction transfer transferred transform
transformation transition transitive translate translation transparent trap trash travel treat
treatment treaty tree trend trial tribe trick tricky tried tries trigger trio trip trivial troop
trouble truck true truly trust truth try tuples turn turtle tutorial tv tweak twelve twenty twice
twin two type typical typo ultimately unable uncle unclear uncommon under underlying understand
understood undesirable unexpected uniform union unique unit universal unknown unless unlike
unnecessary unrelated unsafe unsigned unspecified unstable until unused unusual up upcoming update
upgrade upload upon upper upset urban urged urges us usable usage use used useful user using usual
utility utilize valid validated validating validation valuable value van variable variant variation
variety various vary vast vault vector vendor verification verify version vertical very vessel vet
via vice victim video view viral virtual virus visibility visible vision visit visual vital vocal
voice volume volunteer von vote voters vowed vows vs vulnerability wage wait wake walk wall wallet
want war warm warn was wash waste watch water wave way we weak wealth weapon wear web week weight
weird welcome well went were west wet what whatever wheel when whenever where whereas wherever
whether which while whilst white who whole whom whose why wide wider widespread widow width wife
wiki wild will win wind window wine wing winner winter wish witch with within without wives woke
woman women won wondering wood word wore work worker world worn worry worse worst worth would wound
wrap wrapped wrapper wrapping wreck write writer written wrong wrote yard yarn year yelled yellow
yes yet yield yoga you young your yourself youth zero zip zone zoo zoom
"""
