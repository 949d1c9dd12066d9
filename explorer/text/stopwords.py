"""Words that say nothing about a paper's subject."""

STOP_WORDS = frozenset(
    """a about above after again against all also am among an and any are as at be because been
    before being below between both but by can cannot could did do does doing during each either
    for from further furthermore had has have having he her here him his how however i if in into
    is it its itself just may me might more moreover most much must my no nor not of on once only
    or other our ours s same shall she should so some such t than that the their them themselves
    then there thereby therefore these they this those through thus to too under until upon us very
    via was we were what when where whereas whether which while who whom whose why will with within
    would yet you your""".split()  # noqa: SIM905
)

# Worth matching when typed, but not what a paper is about.
ACADEMIC_WORDS = frozenset(
    """able achieve across additionally address aim allow analysis apply approach available based
    better challenge code com compare comprehensive conduct consider contrast current demonstrate
    design develop different effective empirical enable enhance even evidence existing experiment
    experimental explore extensive field finally find first focus framework github help high
    highlight https identify improve including insight introduce investigate key large lead like
    limited main make many method model need new novel offer often one outperform overall paper
    particular perform possible potential present previous prior problem propose provide range
    recent remain require research result reveal several show significant simple specifically
    state still study suggest task technique three two typically use various way well wide without
    work""".split()  # noqa: SIM905
)
