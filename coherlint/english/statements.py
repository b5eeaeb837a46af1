"""Words that show what a statement holds for."""

CONDITIONS = frozenset("if when whenever unless once".split())
SETTINGS = CONDITIONS | frozenset(
    "after at before during for from given in on otherwise since starting under until using "
    "where while with without".split()
)
"""A sentence that opens with one of these may set the scene for the next."""
SUPPOSING = frozenset("assume consider imagine let say suppose".split())
CONTEXTUAL = frozenset(
    "above again assume below example following here i imagine instance let's let’s my "
    "now otherwise our output result say suppose then there these this those was we were".split()
)
"""A sentence with one of these is about an example, or about something named elsewhere."""
WITHOUT_SUBJECT = frozenset(
    "accepts add allow allows assert both call can change check choose contains create creates "
    "defaults enter expect give has have increase is it its keep make may must pass pick "
    "press reduce repeat requires return returned returns run select set sets should sleep "
    "specify start take takes that their they try type use uses wait will".split()
)
"""Such an opening makes an instruction, or a remark on the entry that it stands in."""
NUMBERED = frozenset(
    "case chapter code column example figure index issue item level line lines listing option page "
    "part phase release row rule section stage status step table version versions".split()
)
"""A number after one of these is a name."""
BOUNDS = frozenset("are is least most of port than to".split())
"""A number after one of these is an amount, even with no unit."""
VARIANTS = frozenset(
    "android beta business development enterprise free hosted ios legacy linux macos mobile paid "
    "plan premium preview pro production sandbox staging tier trial unix windows".split()
)
"""A heading or a paragraph with one of these is about one kind of setup."""
OPPOSITES = frozenset(
    "advanced basic client cloud download external inbound input internal local new old outbound "
    "output private public read remote request response server standard upload write".split()
)
"""Two headings that each have another of these are about two things."""
GENERAL_HEADINGS = frozenset(
    "about administration answers api asked background basics concepts config configuration "
    "configure configuring details docs documentation faq frequently general getting guide help "
    "home how install installation installing intro introduction limits manual more notes "
    "operations options overview questions quick quickstart readme reference running security "
    "settings setup start started summary tips troubleshooting tutorial up usage user using what "
    "why works".split()
)
"""These name a kind of page, and no thing that it describes."""
SWITCHES = dict.fromkeys(("true", "enabled", "on"), "on") | dict.fromkeys(
    ("false", "disabled", "off"), "off"
)
