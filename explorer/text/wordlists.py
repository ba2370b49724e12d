"""English words that say nothing of a paper's subject, in any field."""

_FUNCTION_WORDS = """
    a about above across after again against all almost along already also although always am among amongst an and
    another any are around as at be because been before behind being below between beyond both but by can cannot could
    despite did do does done due during e.g each eg either else enough especially et al etc even ever every few for from
    further furthermore had has have having he hence her here herein his how however i ie if in inside instead into is
    it its itself just least less many may me meanwhile might more moreover most much must my namely neither
    nevertheless no nor not now off often on once only onto or other others our ours out over own per rather same she
    should since so some still such than that the their them themselves then there thereby therefore these they this
    those though through throughout thus to together too toward towards under unless unlike until up upon us versus very
    via vs was we well were what when where whereas whether which while who whom whose why will with within without
    would yet you your one two three four five six seven eight nine ten first second third
"""

_REPORTING_WORDS = """
    abstract achieve achieved achieving address addressed addressing aim aimed allow allowing analyse analysed analyze
    analyzed analyzing applied apply applying assess assessed assessing associated available background based become
    best better bridging called capable challenging code com compare compared comparing comprehensive conclude
    conclusion conduct conducted consider considered considering copyright crucial current demonstrate demonstrated
    demonstrating derive derived describe described determine determined develop developed developing different discuss
    discussed effective elsevier employ employed empowering enable enabling enhance enhanced enhancing establish
    evaluate evaluated evaluating examine examined exhibit existing explore explored exploring extensive find finding
    focus following found get github give given good great harnessing help higher highlight http https identified
    identify identifying important improve improved improving include included including increase increased indicate
    introduce introduced introducing investigate investigated investigating involve involving know known lead leading
    leverage leveraging like lower made main make making meet need new novel observe observed obtain obtained offer
    outperform outperforming paper particular perform performed possible present presented previous promising propose
    proposed prove provide provided providing purpose received receiving recent reduce reduced reducing related remain
    remarkable reported require required requiring reserved result resulting rethinking reveal revealed revisited
    revisiting see several show showed showing shown significant simple solve solving state-of-the-art studied
    substantial suggest superior take treated understand unlocking unveiling use used useful using utilize utilizing
    various way work www yield
"""

_OTHER_VERBS = """
    adopt affect appear arise argue assume begin bring come consist contain continue contribute create depend emerge
    ensure exist facilitate fail follow hinder hold incorporate keep mitigate occur overcome pose produce receive rely
    seek seem serve struggle suffer tackle tend try vary
"""

_VAGUE_WORDS = """
    ability accuracy accurate algorithm analysis application approach article aspect assessment author baseline
    benchmark capability case challenge change class comparison component condition context cost data dataset day deep
    design development difference effect effectiveness efficacy efficiency efficient empirical estimate evaluation
    evidence example experiment experimental factor fast feature field form framework function gap general goal group
    high idea impact improvement information input insight issue key large learn learned learning level lie limitation
    low machine mean measure mechanism method methodology model modeling modelling month network neural note number
    objective outcome output overview parameter part participant patient performance perspective point potential power
    practical practice problem process property quality question range rate report research researcher review role
    sample scalable scale scenario scheme score set setting size small solution step strategy structure study subject
    survey system task technique term test theoretical theory time tool total train trained training type understanding
    unified value view week year
"""

BREAKS = frozenset((_FUNCTION_WORDS + _REPORTING_WORDS + _OTHER_VERBS).split())
"""Words that no name contains."""

VAGUE = frozenset(_VAGUE_WORDS.split())
"""Words that may be part of a name, as in "diffusion models", but are not one alone."""
