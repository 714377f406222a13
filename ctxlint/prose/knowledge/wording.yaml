# English wording by meaning. Each entry is a regular expression over lower-case text, matched as
# whole words. A space is any white space, ` ~ ` is up to five words, ` ~~ ` up to fourteen,
# `<name>` is another entry, and `_+` between backticks is inline code.

# A section is parsed only if one of these words stands in it, with the phrase of that name nearby.
cues:
  may_poll: >-
    poll polls polled polling repoll every each per once twice again repeat repeating repeated
    repeatedly until till periodically periodic regularly continuously constantly continually
    frequently interval intervals cadence keep continue between recheck rechecking loop apart sleep
    bare yield still times back until til babysit goto running pending
  may_wait: >-
    sleep sleeping timeout wait waiting pause idle block blocks blocking foreground synchronously
    minute minutes min mins hour hours ms
  may_judge_silence: >-
    kill killed terminate terminated abort cancel restart relaunch respawn resubmit requeue hung
    stuck dead stalled frozen wedged crashed died failed pkill scancel sigkill sigterm stop nuke bounce fail abandon reset reboot recycle reassign rerun interrupt give ctrl respawned replaced presumed
    shut tear plug hang restarted cancelled canceled aborted
  may_launch: >-
    nohup setsid disown detach detached background sbatch qsub bsub tmux screen submit launch kick
    hour hours overnight fire queue eta wait enqueue dispatch poll polling sleep busy checking check asynchronously
  may_fill_template: >-
    template templates tpl tmpl boilerplate skeleton stub scaffold placeholder placeholders replace
    replacing substitute substituting swap swapping swapped replaced substituted verbatim unchanged example sample exact change fill
  may_read_early: read load ingest study review absorb open cat preload reading required loading pull pulling slurp consume
  # For string literals in code, where most words are not prose.
  may_instruct: >-
    poll polling seconds minute minutes hours sleep periodically repeatedly until hung stuck stalled
    nohup placeholder placeholders template anything starting gradlew mvn mvnw xcodebuild gh docker
    kubectl journalctl pytest head grep every again entire tpl tmpl
  may_order_output: log logs output head

phrases:
  # ---- Filters
  may_poll:
    - (?:re-?)?poll\w*
    - (?:every|each|per|once|twice) ~ (?:\d+[smh]|sec|min|hour|so often|few|now and)\w*
    - periodic\w*|regularly|continu(?:ous|al)ly|constantly|frequently|repeatedly|intervals?|cadence
    - sleep|(?:keep|continue) (?:on )?<looking>|<stay_busy>|<unfinished>
    - (?:seconds?|secs?|minutes?|mins?|\d+s)\b[^#]{0,90}(?:again|repeat\w*|between|apart|re-?check\w*|until|loop)
    - (?:until|till) ~~ <finished>
    - times an? (?:minute|hour)|(?:until|till?) |over and over|go back to
    - between (?:\w+ ){0,2}(?:checks|polls|calls)
    - (?:check|look|run|call|try|ask|query|and)\w* ~ again|(?:status|check\w*|cycle) ~~ (?:until|till?)
    - goto|each time|repeated|(?:every|each) ~ \(\d+\)
    - <repeat>
  may_wait:
    - sleep\w*|\w*timeout[-\w]*|block_until_ms|wait_ms
    - (?:\d\d+|[5-9]|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|thirty|forty|fifty)\+?[-\s]*(?:minutes?|mins?)
    - hours?|(?:wait|pause|block)\w* ~ \d+\s*(?:[smh]|sec\w*)
    - \(\d+\) minutes
  may_judge_silence:
    - no|not|never|nothing|without|\w+n.t|silen\w+|quiet\w*|same|stale|older|unchanged|stop\w*|idle|inactiv\w+|that|then|after|it
  may_launch:
    - nohup|setsid|disown|detach(?:ed)?|background|sbatch|qsub|bsub|tmux new\S*|screen -\w*d\w*
    - (?:submit|launch|kick) ~ <job>|asynchronously
    - (?:not|\w+n't|never|no|avoid) ~ (?:poll\w*|sleep\w*|busy\S*|checking|check on)
    - fire off|enqueue|dispatch|(?:start|run) ~~ hours?|\s&\s*(?:`|\n)|poll\w* is
    - queue (?:the|an?|it)|&\s*`|circumstances
  may_be_long:
    - \w*(?:hours?|hrs?|minutes?|mins?)|\d+[hm]|days?|<very_slow>
  may_fill_template:
    - '[-\w]*(?:template|tpl|tmpl|boilerplate|skeleton|stub|scaffold|placeholder)[-\w]*'
    - (?:replac|substitut|swap)\w*[^.]{0,60}(?:[{<$%@\[]|__)|verbatim|unchanged
    - \S+\.(?:example|sample)
    - exact (?:text|copy|contents?)
    - '[`}>_%] (?:is |are )?(?:swapped|replaced|substituted)'
    - (?:change|fill|put|set) [^.]{0,40}(?:\{\{|__[a-z])\w*
  may_read_early:
    - <early>|required reading
  may_instruct:
    - poll(?:ing)? (?:[a-z]+ |\\?`)|periodically|repeatedly|nohup|(?:is|its|as|appears|seems) (?:hung|stuck|stalled)
    - (?:every|each|once a|twice a|after|wait|takes?|for|up to) (?:\S+ ){0,2}(?:seconds|minutes?|hours)|sleep \d+
    - (?:check|call|repeat|run)\w* ~~ until (?:it|the|status|they)|before (?:you )?(?:do(?:ing)? )?(?:anything|starting)
    - (?:read|open|load) ~ template|(?:replace|substitute|fill) ~ placeholders?
    - gradlew |mvnw? |xcodebuild |gh run view|(?:docker|kubectl) (?:compose )?logs|journalctl |pytest \S*\s?-v|\|\s*head|grep -r\w*
    - every \d+\s?(?:s|secs?|mins?)|(?:check|call|query) (?:\S+ ){0,3}again|(?:the|in) (?:last|past) \d+ minutes|\d+ (?:minutes|hours)|(?:read|load|print) the entire|(?:read|open|load) \S+\.t(?:m)?pl|keep (?:checking|calling)
  may_order_output:
    - <whole_output>
    - (?:first|top|opening|initial|beginning|start|head) ~ (?:lines|characters|chars|bytes|of)
    - '[`|]\s*head -'

  # ---- Who acts
  filler:
    - first|firstly|next|now|then|also|always|just|simply|please|only|still|again|immediately|finally
    - instead|otherwise|afterwards?|meanwhile|quickly|briefly|manually|actively|yourself|carefully
    - periodically|regularly|repeatedly|continu(?:ous|al)ly|constantly|frequently|fully|thoroughly
    - go ahead|go|do|ok|okay|just to be safe|from there|after that|in the meantime|at that point
    - must|should|important|critical|mandatory|automatically
    - (?:make sure|be sure|remember|don't forget|do not forget|take care|try|feel free|need|continue) to
    - (?:it's|it is) (?:best|fine|ok|okay|important|essential) to
    - (?:use|call|run|invoke) (?:\S+ ){1,5}?to
    - really|definitely|kindly|basically|simply|maybe|either|at once|right away|a good idea is to
    - (?:it's|it is) safe to
  model:
    - you|we|i|let's
    - (?:the |this |each |every )?(?:\w+ )?(?:agent|subagent|assistant|model|orchestrator|leader|lead|coordinator|reviewer|llm)
    - claude|codex|gemini|copilot
  modal:
    - must|should|shall|will|can|may|needs? to|ha(?:s|ve) to|wants? to|ought to
    - (?:is|are) (?:to|(?:expected|required|supposed|going) to)
  addressed:
    - '<model>(?:''ll|''d|''re going to)?(?: <modal>)*'
    - 'your (?:job|task|role|duty) is to|i(?: want| need|''d like| would like) you to'
    - the (?:trick|plan|idea|approach|routine|drill) is to
    - it(?:'s| is) (?:your (?:job|responsibility|duty)|up to you) to|you(?:'re| are) (?:meant|asked|free) to
    - (?:step \w+|(?:the |your )?(?:first|next) (?:step|thing|move|action)) is to
  # What stands between the start of a clause and the verb of an order.
  order_lead:
    - (?:<filler>\s*)*(?:<addressed>\s*)?(?:<filler>\s*)*\Z
  addressed_lead:
    - '(?:you|the agent|the assistant)(?:''ll| (?:then |also )?<modal>)+(?: <filler>| have)*'
  not_a_verb:
    - an?|the|this|that|these|those|its?|they|their|there|here|our|my|your|his|her|some|any|all|each|every|no|none|most|many|both|one|two|what|which|who|how|why|where|not|and|or|also|then|now|only|always|usually|often|typically|<program>
    - (?!pass|process|address|access|focus)\w+s|(?!proceed|feed|seed)\w+ed|(?!ping|bring)\w+ing|(?!apply|supply|reply)\w+ly|note|see|expect|know|remember|assume|imagine|suppose|example|default
    - write|implement|add|configure|create|generate|design|define|enable|document|register|install|commit|save|rotate|cache|expose|emit
  adverbial:
    - after|before|on|for|to|during|throughout|in|at|as|from|with|by|between|every|once|roughly|about|meanwhile|otherwise|next|first|then|finally|now|hey|ok|okay
  complement:
    - '`|(?:the|an?|it|them|its|their|your|this|that|these|those|all|everything|me|how|whether|if|on|at|in|up|out|off|back|with|between|for|through|about|roughly|again)\b'
    - \w+ (?:with|using|via) `
  imperative:
    - (?:<filler> )*(?:<addressed> (?:<filler> )*)?(?!<not_a_verb>\b)[a-z][a-z-]+(?=\s*$| <complement>)(?! (?:\S+ ){0,2}(?:is|are|was|were|has|will|can|may|should|must|happens?|occurs?|expires?)\b)
  gerund_lead:
    - keep|keep on|continue|carry on|prefer|start|begin|by|before|resume|stay|(?:never|not|don't) stop
    - (?:you are|you're) responsible for|you(?:'ll| will| should) be
    - involves|means
  clause_break:
    - '[,;:()|\]!?=\u2014\u2013\u2192]|\s--?\s|->|\d\.\s|(?<=\s)(?:and|then|or|but|so)'
    - (?:still|is|it's|says|shows|not|yet) (?:running|pending|going|done|ready|finished|there|up)|it runs|it builds
    - ^\s*(?:every|after|once a) (?:\S+ ){0,3}?(?:\d+s|seconds?|secs?|minutes?|mins?)
    - just
  subordinate:
    - (?:if|when|whenever|while|once|until|unless|after|because|since|although|as long as|rather than|instead of|to avoid|without)\b[^,;:]*[,:]
  negator:
    - (?:do not|don't|never)(?! (?:stop|forget|give up|hesitate))
    - (?:must|should|shall|need|may|will|can|does) not|(?:mustn|shouldn|needn|won|can|doesn)'t|cannot
    - no need|no reason|no point|not necessary|avoid\w*|instead of|rather than|without|refrain from
    - no(?=\s*$)|no more|resist the \w+|not allowed to|forbidden to|(?<!not\s)(?<!n't\s)(?<!never\s)stop(?=\s*$)
    - under no circumstances|on no account|tempted to|resist
  ends_a_ban:
    - '[,:)]|then'
  banning_lead_in:
    - '(?:do not|don''t|never|avoid|must not|should not|not allowed|instead of|rather than)(?: (?:ever|run|use|do|write|try|call|running|using|doing|any|of|these|this|that|it|the|following|commands?|things?|something|anything|like|patterns?|loops?|such|as))*\s*:'
    - '(?:do not|don''t|never|avoid)\b[^,:]*(?:like (?:this|these|so)|such as|e\.g\.|for example)\s*:'
  counter_comment:
    - bad|wrong|avoid|never|wasteful|(?:don't|do not) (?:do|run|use)|instead of|not this
  addressed_with_modal:
    - (?:you|the agent|the assistant)(?:'ll| <modal>)
  by_a_program:
    - by (?:the|an?|your) (?:\w+ )?(?:<program>|user)
  any_verb:
    - <look>|<run>|<pause>|<dump>|search|grep|rebuild|compile|test|do|collect|gather|map|dig|diagnose|start|begin|follow|find|keep|supervise|babysit|determine|detect
  condition_met:
    - <subordinate>|then|->|\u2192
  predicate:
    - is|are|was|has|will|can|may|would|(?!as\b|across|unless|plus|this|yes|always|afterwards)[a-z]+[^s\W]s
  noun_use:
    - continues|is|are|was|has|will|runs|polls|returns|exits|takes|keeps|loop|script|interval
  fresh_clause:
    - '[;\u2014\u2013]|\s--?\s|instead(?! of)|but|so|just'
  program:
    - scripts?|helpers?|tools?|wrappers?|daemons?|watch(?:er|dog)s?|waiters?|pollers?|hooks?|cron\w*
    - schedulers?|servers?|services?|sdks?|librar(?:y|ies)|clients?|cli|runners?|harness|workers?
    - commands?|functions?|methods?|class|components?|apps?|applications?|code|programs?|process
    - systems?|platform|frontend|backend|ui|dashboard|browser|page|widget|sidecar|controller|bot
    - pipelines?|workflows?|tests?|loop|monitor|thread|plugin|extension|kubernetes|kubelet|systemd|ci
    - supervisor|probe|exporter|generator|installer|implementation|module|handler|endpoint|consumers?|callers?|integration|engine
  stative:
    - takes?|be|last|need|require|run for|block|return|print|show|tell|give|hang|finish|fail|stay|sit|keep running|not
  other_subject:
    - (?:<program>|users?|humans?|people|developers?|customers?|operators?|it|they|which|that|`_+`) (?:\w+ly |then |also )?(?:will|must|should|shall|can|may|would|needs? to|ha(?:s|ve) to|is to|is going to)(?! (?:\w+ly |then |also |still )?<stative>\b)
    - (?:it|they)'ll(?! <stative>\b)|let (?:it|the \w+)(?= <look>)
    - (?:tell|ask|advise|instruct|remind|configure|set up|set|teach|get|allow|want)s? (?:the |a |your )?(?:\w+ )?(?:<program>|users?|them|it|customers?) to
    - (?:write|implement|build|create|generate|add|design|make|have) (?:an?|the|your) (?:\S+ ){0,3}?<program> (?:that|which|to)
    - (?:flag|report|look for|reject) ~ (?:that|which|where)|used to|had you|would have
  counter_mark:
    - '[\u274c\u2717\u2718\u26d4\U0001f6ab]'
    - '(?:bad|wrong|incorrect|avoid|anti-?pattern|wasteful|broken|don''t|do not|never|not this|before|old way|deprecated)(?: (?:example|pattern|way|practice))?\s*(?:[-:(,!.\u2014\u2013]|$)'
  good_mark:
    - '[\u2705\u2713\u2714]'
    - '(?:good|right|correct|better|best|do|instead|prefer(?:red)?|recommended|fix|after|do this(?: instead)?|use instead)(?: (?:example|pattern|way))?\s*(?:[-:(,!.\u2014\u2013]|$)'
  counter_title:
    - anti-?\s?patterns?|what not to \w+|(?:things|patterns?|what|commands|habits|mistakes) to avoid
    - mistakes|pitfalls|bad (?:examples?|patterns?|practices?|habits?)|red flags|counter-?examples?|smells
    - (?:never|don't|do not) do|(?<!and\s)don'ts|forbidden|prohibited|what goes wrong|failure modes
    - how not to|wrong way|used to|previously|(?:old|earlier|previous) (?:version|approach|behaviou?r|way)s?
  counter_lead_in:
    - 'wast(?:e|es|ed|eful)\b[^.]*:|(?:went|goes|go) wrong[^.]*:|(?:costly|expensive|bad|poor) (?:\w+ ){0,2}(?:habits?|ways?|sessions?|runs?|ideas?)[^.]*:'
  disowned:
    - (?:that|this|the above)(?:'s| is| was) (?:wrong|bad|wasteful|a mistake|an anti-?pattern|what not)
    - (?:don't|do not|never) do (?:this|that)[.!]|(?:don't|do not)[.!]
  sample_title:
    - (?:example|sample|expected|typical|mock) (?:\w+ )?(?:outputs?|reports?|responses?|transcripts?|logs?|results?|messages?|findings?)
    - (?:output|report|response) (?:format|template|example)s?|change\s?log|release notes|transcript
    - '(?:looks?|reads?) (?:something )?like(?: this)?:|(?:prints|outputs|shows|returns|displays|output):'
    - '(?:tell|show|ask|inform|advise|instruct|remind|give) (?:the )?(?:user|customer|human|developer)s?\b[^.]*:'
    - '(?:users?|they|humans?|developers?) (?:can|may|should|must|will)\b[^.]*:'
    - 'for (?:humans|people|users|maintainers)|(?:say|reply|respond)(?: with)?:'
    - (?:example|sample) (?:sessions?|runs?|conversations?|dialogues?)
  program_title:
    - 'how (?:it|this|the \w+(?: \w+)?) works(?!\s*:\s*\w)|under the hood|internals|behind the scenes'
    - what (?:the|this) (?:\w+ )?<program> does|(?:script|daemon|watcher|server|client) (?:behaviou?r|requirements|logic|spec\w*)
  program_lead_in:
    - '(?:the|this|that|your|our|an?) (?:\S+ ){0,3}?<program> (?:\w+ly |then )?(?:will|must|should|shall|needs to|has to|does|works|that|which|performs|handles|runs|executes|calls|uses|contains)\b[^.:]*:'
    - '<program> (?:automatically|internally|then)\s*:|(?:it|`_+`) (?:will|must|should|does)\b[^.:]*:'
    - '(?:flag|look for|watch for|check for|signs of|symptoms|requirements for|acceptance criteria)\b[^.]*:'
    - <program>'s? (?:\w+ )?(?:duties|job|responsibilit\w+|behaviou?r|logic|requirements|steps|loop)
    - what (?:the|this) (?:\w+ )?<program> (?:can|does|will)
  # The user's own software, which the model writes or reviews.
  product:
    - (?:in|for|from) (?:your|the|their|the user's|generated|production) (?:\w+ )?(?:app|application|code|codebase|client|frontend|ui|component|sdk|integration)s?
    - (?:when|while|if you are|if you're) (?:writing|implementing|designing|reviewing|generating|authoring)
    - in (?:\w+ )?(?:tests|specs)|client[-\s]side|front-?end|websockets?|webhooks?|react|useeffect|setinterval
    - (?:unit|e2e|flaky) tests? (?:should|must)|test code|playwright|cypress|condition variables?
    - <program> (?:that |which )?you(?:'re| are)? (?:design|write|writing|build|building|implement\w*|review\w*|generate)

  # ---- Jobs and looking at them
  job:
    - jobs?|builds?|deploy(?:s|ments?)?|rollouts?|training|pipelines?|ci|workflows?|tasks?|workers?
    - (?:sub-?)?agents?|process(?:es)?|sessions?|runs?|migrations?|exports?|imports?|renders?|batch(?:es)?
    - suites?|benchmarks?|sweeps?|simulations?|crawls?|scans?|backups?|backfills?|restore|sync|upload
    - evals?|evaluation|experiments?|missions?|operations?|pods?|stack|cluster|containers?|release|checks
    - re-?index\w*|indexing|transcod\w+|encod(?:e|ing)|compil\w+|fine-?tun\w+|provisioning|servers?
    - trainer|executors?|scripts?|command|quer(?:y|ies)|download|generation|instance|tests?|etl|solver
    - notebook|rendering|data load
  status:
    - '[-\w]*(?:status|progress|state)[-\w]*|logs?|\S+\.(?:log|out)|output|health\w*|queue|dashboard|pane'
    - (?:task|bash)output|\w+_output|squeue|qstat|sacct|tail|pr checks|run (?:view|list)|get pods?|endpoint
    - (?:whether|if) (?:it|they|the \w+)(?:'s| is| are| has| have)? <finished>|on (?:it|them|the <job>)
    - marker|sentinel|completion|results?|metrics|loss
  finished:
    - done|finish(?:es|ed)?|complet(?:e|es|ed|ion)|ready|succe(?:ss|ssful|eds?|eded)|ends?|ended|exits?|exited
    - terminal|terminates|green|healthy|live|available|appears?|exists?|shows up|gone|disappears|leaves
    - settles?|stops|is over|is up|comes (?:up|back)|no longer|lands|drains?|empty|resolves|wraps up
    - (?:says|shows|reads|reports|returns|prints|flips|changes|turns|becomes|reaches|see|is) (?:to |back )?["`]\S+
    - reaches|flips|200|concludes?|merged
    - it is[.,]|you (?:get|have|receive)|comes? back
  unfinished:
    - (?:still|while|as long as) ~ (?:running|pending|queued|processing|in[-_\s]progress|active|going|building|working|alive)
    - (?:not|isn't|hasn't|aren't|haven't) (?:yet )?(?:done|finished|completed?|ready)|not (?:there )?yet
    - (?:not|isn't|hasn't) [`\"']\w+|if not|(?:as long as|while) ~ (?:reports|says|shows|returns|is listed)|still (?:listed|there|says|shows|[`\"'])
    - '`(?:running|pending|queued|processing|\w*in_progress)`'
    - if (?:it's |it is )?(?:running|pending|queued|processing|in progress)
  until:
    - (?:until|till|til) ~~ <finished>|<unfinished>|(?:for|to) completion
  look:
    - (?:re-?)?(?:poll|check|query|run|read|fetch|issue|call|inspect)|look|peek|glance|ping|probe|hit|curl
    - refresh|reload|tail|cat|grep|monitor|watch|see|ask|get|request|invoke|execute|view|list|verify
    - confirm|sample|capture|keep (?:an eye|tabs|watch)|cycle|(?:take|have) (?:a|another) (?:\w+ )?(?:look|peek)
    - (?:come|circle|swing) back|revisit|wake|poke|pull|review|examine|open|track|retry|try|screenshot
    - describe|babysit|test|try|scan|refetch|consult|observe|count|measure
  looks:
    - (?:re-?)?(?:polls|checks|queries|runs|reads|fetches|calls|inspects|looks|pings|probes|refreshes|tails|monitors|asks|repeats|sleeps|waits)
  model_acts:
    - (?:the|this) (?:\w+ )?(?:agent|subagent|assistant|model|orchestrator|leader) (?:\w+ly |then |thereafter |also |now )?<looks>|claude (?:then )?<looks>
  between_checks:
    - between (?:\w+ ){0,2}(?:checks?|polls?|calls?|looks?|quer(?:y|ies)|probes?|reads?|peeks?)
    - between (?:\w+ ){0,2}requests
  no_longer_than:
    - (?:not|never|don't) (?:let|wait|go|leave|allow) (?:more|longer) than
  third_person:
    - <looks>|[a-z]+[^s\W]s (?:the|its|a|an|it)
    - '[\w-]+ed(?= (?:every|each|at|once))'
  another_statement:
    - (?:which|that|it|who|<program>|`_+`) (?:\w+ly |then |will )?(?:<looks>|updates|prints|writes|logs|reports|emits|retries)(?= (?!until|till))
  mere_look:
    - (?:re-?)?(?:check|quer|fetch|ping|prob|refresh|reload|ask|call|hit|look|peek|request|inspect)\w*
    - cycle
    - (?:make|do|perform|issue|send) ~ \w+s
  vague_pause:
    - (?:wait|pause|sleep|give it) (?:for )?(?:a (?:bit|moment|little|while|short)|briefly|some)|after a (?:short |brief )?(?:pause|delay|while|bit|wait)
  this_tool:
    - 'this(?: tool)?|again|every'
  at_a_step:
    - before (?:\w+ing|each|every)
  a_check:
    - <status>|checks?|checking|poll(?:s|ing)?|looks?|peeks?|quer(?:y|ies)|probes?|pings?|requests?|requesting|refresh\w*|see (?:if|whether|how)
  a_pause:
    - sleep\w*|wait\w*|paus\w+|delay|nap
  condition:
    - if|when|whenever|while|unless|until|till|otherwise|yet|still|as (?:long|often) as
    - (?:each|every) time
  until_anything:
    - until|till?
  not_a_status:
    - questions?|feedback|clarif\w+|(?:ask|asking|until) (?:the )?(?:user|them)|(?:calling|using) tools|user (?:stops|says|confirms|approves)
    - until you (?:know|understand|find|are|can)|only after
  one_check:
    - '(?:an?|one) (?:\w+ )?(?:check|poll|look|probe|query)(?: of the \w+)?(?: <about>)? (?:every|each|per|once)'
  make_checks:
    - (?:make|do|perform|issue|send) (?:\w+ ){0,2}(?:calls|checks|requests|queries)
  state_condition:
    - (?:if|when|while|unless) [^,]{0,30}(?:status|state)\b[^,]{0,40},
  check_noun:
    - (?:poll(?:ing)?|check(?:ing)?|refresh|status) (?:interval|cadence|frequency|period|rate)\s*[:|=]|<between_checks>
    - '(?:monitoring|polling|check) (?:cadence|interval|frequency)|cadence\s*:'
  program_acts:
    - (?:<program>|it|`_+`) (?:\w+ly |then |also |will )?(?:<looks>|poll|check)(?= (?:the|for|every|it|its|a|an|until|each|`))|defaults?|configur\w+
  looking:
    - (?:re-?)?(?:polling|checking|querying|running|reading|fetching|calling|inspecting)|looking|peeking
    - pinging|probing|hitting|curling|refreshing|reloading|tailing|monitoring|watching|asking|invoking
    - requesting|trying|retrying|poking|sampling
  look_or_looking:
    - <look>|<looking>
  passive_watch:
    - monitor\w*|watch\w*|track\w*|tail\w*|keep (?:an eye|tabs|watch)
  looked_at:
    - (?:must|should|shall|is to|are to|needs? to|has to) be (?:re-?)?(?:polled|checked|queried|inspected|called|run|read|fetched|monitored|refreshed|repeated|invoked)
    - (?:status|progress|state) (?:must|should|shall|is to) be \w+
  report:
    - (?:post|give|send|emit|print|provide|report|share) ~ (?:updates?|progress|status)|update(?= every| the user| me)
  poll:
    - (?:re-?)?poll(?:ing)?(?!\s*(?:[:=/]|$|(?:interval|loop|rate|frequency|period|cadence|timeout|script|mode|is|results)\b))
  repeat:
    - repeat(?:ing)?|loop(?= (?:back|until|on|over|this|that|steps?|while))|rinse|do(?:ing)? (?:it|this|that|so) again
    - (?:go|jump|head) back to|return to (?:step|\d)|goto|go to step|start over|keep (?:at it|going|doing)
    - continue(?= (?:until|till|like|this|so))|carry on|re-?run (?:this|that|it)
    - (?<=>\s)step \d|(?<=\u2192\s)step \d|back to (?:step|the top)|start again|same again
  again:
    - again|once more|repeatedly|over and over|in a loop|back|re-?(?:check|run|query|poll|read|fetch|issue)\w*|another
    - retry(?= ~ (?:each|every) time)
  insistently:
    - repeatedly|over and over|in a loop|again and again
    - and so on|one after another|in turn|round[-\s]robin
    - and so forth
    - repeated|successive
  keeps_on:
    - keep|keep on|continue|carry on|continue to|(?:never|not|don't) stop
  often:
    - periodically|regularly|continu(?:ous|al)ly|constantly|frequently|repeatedly|every so often
    - (?:every )?now and (?:then|again)|from time to time|at (?:regular|short|frequent) intervals|over and over
  stay_busy:
    - (?:never|do not|don't) (?:end your turn|end the turn|yield|emit bare text|go idle) (?:\w+ ){0,3}?while ~ (?:running|runs?|working|active)
  in_flight:
    - '<unfinished>|<detached>|<very_slow>|background|while (?:it|they|the \w+(?: \w+)?) (?:runs?|works?|builds?|trains?)'
    - (?:start|launch|submit|dispatch|spawn|kick|trigger)\w* ~ <job>|takes? ~ (?:minutes|hours?)|wait\w* (?:for|until)
    - babysit\w*|how it.s going|how ~ (?:is|are) doing|is over|it.s over
    - executing|throughout the \w+
  blocking_call:
    - '[-\w]*timeout\w*\W+\d{3,}|block\W{1,4}true|--watch|run watch|[-\w]*wait[-\w]*'
  long_poll:
    - long[-\s](?:poll\w*|timeout)|(?:poll|call|it) blocks
  busy_meanwhile:
    - (?:in|for|during) (?:long|active|extended) (?:\w+ )?(?:sessions?|implementation|work)|(?:as|while) you (?:work|go|code|edit)|(?:after|on) (?:major|significant) changes
    - \w+_heartbeat|(?:send|emit) a heartbeat|see liveness|(?:signal|show|prove) that you
  work:
    - fix|edit|refactor|revise|rewrite|adjust|implement|address|correct|improve|tweak|resolve|patch|iterate|amend|modify|clarify|debug|apply|handle|process|commit
    - fixing|editing|adjusting|iterating
  paging:
    - next (?:page|item|file|task|batch|goal|story|wave)|cursor|pagina\w+|each (?:item|file)|offset|no more (?:results|pages|items)|(?:a|the|each|your) fix(?:es)?
  few_tries:
    - '(?:up to|at most|max(?:imum)?(?: of)?|no more than|after|limit(?:ed)? (?:of|to)) (?:[1-5]|two|three|four|five) (?:\w+ )?(?:times|attempts|tries|retries|checks|polls)'
    - (?:[2-5]|two|three|four|five|a couple of|a couple more) (?:more )?(?:times|attempts|tries|retries)(?! (?:a|per|every))
    - (?:retry|try|check|again|poll|look) (?:\S+ )?(?:once|twice)(?! (?:a|an|per|every|each|more))|once or twice|one more time|exactly once|a single (?:check|time)
  retry_cause:
    - '429|5\d\d|rate[-\s]limit\w*|transient|lock(?:ed|file)?|network error|flak\w+|(?:if|on|when) (?:it |that |the \w+ )?(?:fails|errors|failure|error)'
  one_call:
    - (?:in|inside|within|as) (?:a single|one|the same) (?:\w+ ){0,2}(?:call|command|invocation|turn|script)
    - (?:shell|bash|until|while) loop|internally|by itself|on its own|for you|server-side
  delegated:
    - (?:start|launch|write|create|spawn|arm|set up|schedule|register|use|run) ~ (?:watcher|poller|waiter|watchdog|cron\w*|(?:polling|monitor\w*|watch|wait\w*|background) (?:script|loop))
    - watch (?:it )?(?:in|from) the background|background (?:watch\w*|loop|monitor)|monitor tool

  # ---- What a length of time is the length of. `before_` ends the text ahead of it.
  about:
    - about|around|roughly|approx(?:imately|\.)?|some|maybe|perhaps|say|another|a further|a full|a good|like
    - at least|(?:well )?over|more than|close to|nearly|almost|typically|usually|often|between|anywhere from|exactly
  hedge:
    - (?:\s*(?:<about>|[~\u2248`(:=>\u2265]))*
  before_cadence:
    - (?:every|each|once|twice|times|once every|once in|(?:once|twice|times|checks?|polls?) per)<hedge>
    - '(?:intervals?|cadence|frequency|period)(?: (?:of|is|at))?<hedge>'
  after_cadence:
    - '`?(?:intervals?|cadence|apart|(?:\w+ )?(?:in )?between|ticks?|cycle|loop)'
    - (?:pass|go by|elapse) between
  before_pause:
    - '(?:wait(?:ing)?|sleep(?:ing)?|paus(?:e|ing)|idle|rest|nap|hold(?: off| on)?|hang (?:on|tight)|sit (?:tight|idle)|stand by|back off|do nothing|give (?:it|them|the \w+)|let (?:it|the \w+) (?:\w+))(?: for)?<hedge>'
    - (?:again|back|re-?check|retry|wake ?-?up) (?:in|after)<hedge>
    - wake-?\s?up for<hedge>
    - 'allow(?: for)?<hedge>'
    - '(?:wait|sleep|pause|delay)`? (?:\S+ ){0,3}?(?:duration|delay|time|period)(?: (?:of|to|set to))?<hedge>'
  pause:
    - wait(?:ing)?|sleep(?:ing)?|paus(?:e|ing)|idle|rest|nap|hold|hang|sit|stand by|back off|do nothing|give|let
    - block|stay|await|<look>|schedule|set
    - allow|leave
  alternative:
    - '[(,]|or|and'
  in_a_case:
    - for|if|when|once
  after_pause:
    - sleep|pause|wait|nap|delay|later
    - from now
  before_bound:
    - '(?:up to|at most|as long as|max(?:imum)?(?: of)?|no (?:more|longer) than)<hedge>'
    - time-?\s?out\S* ?(?:\w+ ){0,3}?<hedge>
  after_bound:
    - (?:tool |shell |bash )?time-?\s?out
    - ',? ?(?:tops|at most|max)'
  before_length:
    - '(?:takes?|taking|took|lasts?|runs?|running|needs?|requires?|blocks?|blocking|expect|budget|allow|eta|runtime|duration|it''s|is|finish(?:es)? in|completes? in|returns? (?:in|after)|wall[-\s]clock|wall time)(?: (?:it|you|for|is|of))*<hedge>'
    - '[(,\u2014\u2013]<hedge>'
    - '(?:go|goes|going|grinds?|churns?|chugs?|busy|holds?|occup\w+|ties up)(?: (?:on|away|along|the \w+))? for<hedge>'
    - is (?:long|slow) \(
  job_takes:
    - takes?|lasts?|runs? for|needs?|blocks?|blocking
  after_length:
    - (?:long )?(?:[\w-]+ ){0,2}<job>|to (?:run|finish|complete|build)|long|end to end
  blocking:
    - block(?:s|ing)?(?! (?:of|the (?:merge|release)))|foreground|synchronous(?:ly)?|(?:single|one) (?:\w+ )?call
    - wait (?:\w+ )?(?:for|on|until) ~ (?:finish|complete|return|exit|end|done|result)\w*|wait (?:for it|it out)
    - let (?:it|the \w+) (?:finish|run|complete)|to completion|(?:does not|doesn't|won't) return|sit (?:through|tight)
    - (?:do not|don't|never) (?:background|interrupt|cancel)|just wait|and wait
  run:
    - run|execute|invoke|call|start|launch|kick off|trigger|use|build|issue|fire off|submit|wait|block|let|give|set|pass
  detached:
    - (?:in|to|into) the background|as a background|background(?:ed)? (?:it|task|job|process|the|mode)|backgrounded
    - detach(?:ed)?|nohup|setsid|disown|asynchronously|tmux|sbatch|qsub|bsub|(?:run_?in_?|is_)?background\W{1,4}true|run_in_background
  not_a_job:
    - users?|humans?|approv\w+|reply|respon(?:d|se)s?|expir\w+|valid|ttl|cooldown|meeting|people|customers?
  waiter:
    - '[-\w]*(?:wait|watch)[-\w]*|(?:task|bash)output|\w+_output|block\W{1,4}true|rollout status'
  slow:
    - long[-\s]running|slow|takes? (?:a while|a long time|ages|hours)|overnight|hours|lengthy|multi-hour|all night
    - training|fine-?tun\w+|(?:full|whole|entire|complete) (?:\S+ ){0,2}(?:suite|build|run)|e2e|end-to-end|soak|benchmarks?
    - suite needs|needs? ~ min\w*
  very_slow:
    - overnight|hours|multi-hour|all night|long[-\s]running|long (?:job|run|training)|takes? (?:a long time|ages)
    - most of (?:the|a) (?:day|afternoon|morning|night)|all day
  wait:
    - wait|await|block
  run_command:
    - run|execute|invoke|build
  run_it:
    - (?:run|execute) (?:it|that|this)
  job_or_it:
    - <job>|it|this|that|they|which|step|expect|budget|eta|time|runtime|duration
  run_in_background:
    - run_?in_?background|is_background|as a background (?:task|job|command)|--detach
  short_wait:
    - waitfor(?:selector|timeout|url|response)\w*|cy\.\w+|page\.\w+
  checks_meanwhile:
    - check\w*|poll\w*|ticks?|updates?
  returns_at_once:
    - (?:so )?(?:run|use) only|instead|returns? (?:immediately|at once|right away|an? (?:\w+ )?id)|(?:do not|don't|no need to) wait|skip|only (?:run|if|when)
  long_cache:
    - (?:1|one)[-\s]?h(?:our)? (?:prompt[-\s])?cach\w+|cache (?:ttl|lifetime) ~ (?:1|one|an)[-\s]?h(?:our)?

  # ---- Ways to wait
  never_ends:
    - (?:dev|development|web|http|local|preview) servers?|daemons?|watch(?:er| mode)|tunnels?|port-forward|listeners?|keep (?:it )?running
  way_to_wait:
    - notif\w+|(?:will be|get|are|you're|you'll be) (?:told|woken|pinged|alerted|re-?invoked|resumed)|wakes? you|tells? you when
    - push(?:ed|-based)|callback|webhook|system-reminder|(?:arrives?|delivered|announce\w*|reports? back|returns?) automatically|completion (?:event|message|notice|signal)
    - '(?:end|stop|finish|yield) (?:your|the) (?:turn|response|reply)|hand (?:control )?back|return control|(?:user|they|i)(?: will|''ll) ~ (?:tell|ask|come back|let you know|ping|check)'
    - run_?in_?background|schedulewakeup|monitor tool|waiter|watcher|auto-?announc\w+|wait(?:ing)? protocol
    - (?:receives?|get|be sent|sends?) (?:you )?an? (?:\w+ )?(?:message|notice|ping|event|signal|alert|wake-?up)|(?:tells?|messages?|pings?|alerts?|calls?|resumes?|interrupts?|wake) you|lets? you know|comes? back to you|hear back
  local_way_to_wait:
    - blocks|blocking|block (?:on|until)|returns (?:only )?(?:when|once|after)|exits (?:when|once)|synchronous\w*
    - (?:then|and) (?:stop|exit|end)|(?:do not|don't|no need to) wait|fire[-\s]and[-\s]forget|move on|you(?:'re| are) done
    - instead|(?:results?|output|it) (?:will )?(?:arrives?|comes? back|(?:be|is|are) (?:delivered|returned|injected))
    - (?:don't|do not) need (?:the|its) (?:result|output)|and finish|(?:give|tell|report to) the user ~ (?:started|id|running|submitted)
  waiting_call:
    - '[^`\n]*(?:wait|watch|--follow|--block|until\s|--pid|sleep\s\d)[^`\n]*'
  launch:
    - <run>|spawn|fire|send|put|queue|dispatch
  hand_over:
    - submit|enqueue|queue(?= (?:the|an?|it|up))|dispatch|kick off|fire off|launch|send (?:\S+ ){0,2}off
    - trigger|start(?=[^.]*\bwait)
  a_start:
    - <hand_over>|(?:start|run|launch) it
  ban:
    - '(?:do not|don''t|never|must not|should not|avoid|no|refrain from|not allowed to|forbidden to)(?: (?:ever|use|run|call|write|waste \w+|sit (?:there|around)|a|any|\w+ or|\w+,(?: or)?))*\s*`?'
    - (?:under no circumstances|on no account) (?:should|must|may) you
  about_waiting:
    - wait\w*|monitor\w*|protocol|poll\w*|long[-\s]\w+|supervis\w+
  under_an_option:
    - (?:if|when|with|requires?) ~ (?:true|on|enabled|set|passed|given|present)|only (?:if|when|with)|if `\S+`|=\s*(?:true|1)
  off_by_default:
    - (?:off|disabled|false) by default|default\W+(?:is |to )?\W*(?:off|false|disabled)|opt-in
  banned_wait:
    - poll(?:ing)?|sleep(?:ing)?|busy[-\s]?(?:wait|loop|poll)\w*|(?:repeatedly|continuously|constantly|keep) check(?:ing)?
    - check(?:ing)? (?:on|in on)|check(?:ing)? ~ (?:repeatedly|in a loop|over and over)
  banned_after:
    - (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed|not permitted)

  # ---- Silence
  sign_of_life:
    - logs?|\S+\.(?:log|out)|output|stdout|stderr|lines?|commits?|activity|progress|updates?|messages?|writes?
    - mtime|timestamp|file size|entries|entry|console|terminal|pane|tail|bytes|text|checkpoints?
  running_thing:
    - <sign_of_life>|<job>|<program>
  quiet:
    - '(?:no|zero|without(?: any)?|absence of|lack of|(?:don''t|do not) see(?: any)?) (?:\w+ ){0,2}<sign_of_life>'
    - nothing (?:new|(?:\w+ ){0,3}(?:printed|written|logged|appended|added|appear\w*|changed?|in the log))
    - (?:print|write|log|output|emit|produce|show|say)\w* nothing|silen(?:t|ce)|quiet(?:ly)?|gone dark|goes dark|inactiv\w+
    - '(?:has|have|does|do|did|is|was)(?: not|n''t) (?:been )?(?:\w+ly )?(?:grow|grown|chang|updat|mov|advanc|print|writ|logg?|produc|emit|output|modif|touch|append|gain|budg|receiv)\w*'
    - stop(?:s|ped)? (?:growing|updating|printing|writing|logging|producing|emitting|changing|moving|scrolling|advancing|making commits)
    - <sign_of_life> ~ (?:unchanged|stale|identical|the same|static|idle|flat|older than|frozen)|(?:same|unchanged|stale|idle) (?:last )?<sign_of_life>
    - (?:is|are|stays?|looks?|remains?) (?:still )?(?:the same|identical|unchanged)
    - '(?:has|have|does|do|did)(?: not|n''t) (?:\w+ ){1,2}(?:anything|a (?:single )?(?:line|word|byte))|last (?:modified|written|updated|changed)'
    - (?:the )?same (?:number|size|length|count)
    - '(?:have|has|did|do)(?: not|n''t) (?:seen?|had|got\w*|received?|heard?) ~ (?:<sign_of_life>|anything|from it)|older than|not (?:been )?(?:updated|modified|written|touched)|no sign of life'
  kill:
    - p?kill|terminate|abort|s?cancel|restart|re-?launch|respawn|re-?submit|requeue|sigkill|sigterm|ctrl[-+]c|nuke|bounce
    - stop (?:it|them|the|that)|shut (?:\S+ ){0,2}down|tear (?:\S+ ){0,2}down|pull the plug|start (?:over|another)|send ~ sig\w+
    - (?:assume|presume|consider|treat|declare|mark|report|deem|conclude|call|count|regard) ~ (?:hung|stuck|dead|stalled|frozen|wedged|crashed|died|failed|unresponsive|deadlocked|lost|an? (?:hang|failure|crash|stall))
    - fail (?:it|the)|give up|abandon|end (?:it|the)|reset|reboot|recycle|reclaim|reassign|re-?dispatch|re-?run|interrupt|force[-\s]\w+|replace (?:it|the)|(?:spawn|start|launch|dispatch) (?:a|another) (?:\w+ )?(?:replacement|new|fresh)|(?:run|start|launch|submit) it again
  kill_command:
    - p?kill(?:all)?|scancel|qdel|cancel|stop|restart|delete
  killed:
    - (?:must|should|shall|is to|are to|needs? to) be (?:killed|terminated|restarted|cancell?ed|aborted|stopped|(?:considered|treated as|presumed) \w+)
    - (?:is|are) (?:presumed|considered|deemed|treated as) (?:dead|hung|stuck|failed)|(?:must|should) be replaced
    - counts? as (?:dead|hung|stuck|failed)
  dead:
    - hung|hang|stuck|dead|stalled|frozen|wedged|died
    - crashed|unresponsive|deadlocked
  over_time:
    - for a while|too long|(?:reasonable|long) (?:wait|time)|(?:consecutive|successive|two|three) (?:\w+ )?(?:checks|polls|ticks|looks)
    - since (?:the|your) (?:last|previous)|between (?:\w+ )?(?:checks|polls|ticks)|stop(?:s|ped)? \w+ing|go(?:es|ne) (?:quiet|silent|dark)
    - in a row|twice|than before
  liveness:
    - cpu\w*|gpu (?:util|usage|activity|is idle|load)\w*|nvidia-smi|utime|/proc/\S*|kill -0|pgrep|ps (?:\S+ ){0,2}-\w*[op]\w*|top -\w+|py-spy|strace|docker stats|kubectl top
    - process (?:state|status)|(?:process|pid) ~ (?:alive|exited|gone|exists?|no longer|still running|not running)|zombie
    - (?:two|second|another|both|independent) (?:\w+ )?signals?|squeue|sacct|heartbeat endpoint
    - '`h?top`'
  asks_first:
    - ask\w*|confirm with|check with|escalate|(?:user|human|operator)(?:'s)? (?:approv|confirm|decid|say|agree|choos)\w*|let (?:the user|them|me) (?:decide|choose)
  quiet_is_normal:
    - normal|expected|fine|(?:does not|doesn't) mean|not (?:a sign|proof|evidence)|even (?:if|when|though)
    - (?:is|does) not (?:death|dead|prove)|can (?:be|stay|go|print)
  consequence:
    - in (?:that|this) case|if so|then|when (?:that|this) happens|at that point|<kill>
    - if (?:that|it|this) (?:was|is|has)
  own_reasoning:
    - you(?:'re| are| get| feel| have|'ve) (?:been |made )?(?:stuck|no progress)
  other_silence:
    - <stream>|<own_reasoning>|<quiet_is_normal>
  stream:
    - sse|websockets?|sockets?|connections?|(?:http|network|response|event|token) stream\w*|downloads?|reconnect\w*|curl|keep-?alive

  # ---- Reading
  read:
    - read|open|load|cat|view|fetch|print|display|get|grab|ingest|study|absorb|pre-?load|pull (?:in|up)|bring
    - look at|take|retrieve|review|go through|familiari[sz]e|digest|internali[sz]e|memori[sz]e|slurp
    - (?:have|take) a look
    - pull
    - use the read tool
  reading:
    - <read>|reading|loading|opening
  must_be_read:
    - (?:must|should|shall|is to) be (?:read|loaded|opened)
  read_a_file:
    - (?:<reading>|must be read) ~~ (?:\S*\w\.[a-z]\w*|\S*<template>\S*)|<template> ~~ be (?:read|loaded|opened)
  template:
    - '[-\w]*(?:templates?|tpl|tmpl|boilerplate|skeleton|stub|scaffold)|\S+\.(?:example|sample|in|dist|j2)'
  substitute:
    - replace|substitute|swap|fill|plug|interpolate|change|insert|put|set|drop|populate|update|stamp|sub in
    - replacing|substituting|swapping|filling|changing
  substituted:
    - replacing|substituting|swapping|filling in|plugging|changing|inserting|replaced|substituted|swapped|filled in|becomes?|in place of
    - set to|with ~ for
    - (?:only )?(?:thing|part|value)s? that (?:var(?:y|ies)|changes?|differs?)
  step_title:
    - step|phase|^\W*\d+\w?|<substitute>|<write>|render
  slot:
    - placeholders?|tokens?|slots?|markers?|variables?|occurrences?
  placeholder:
    - placeholders?
  replace:
    - replac\w+|substitut\w+|swap\w*
  scalar:
    - (?:name|date|version|port|id|path|slug|number|timestamp|url|tag|year|host(?:name)?)s?|two values
  part_of_template:
    - (?:only|just) (?:the |its )?(?:\w+ ){0,2}(?:header|top|comment)s?|first \d+ lines
  read_whole:
    - read|load|open|cat|ingest|study|absorb|pre-?load|pull in|review|go through|familiari[sz]e|digest|internali[sz]e
    - reading|loading|studying|ingesting
    - pull|pulling|slurp|consume|memori[sz]e|dump
    - use the read tool
  reading_list:
    - (?:required|mandatory) (?:reading|context)|read (?:these )?first
  unchanged:
    - verbatim|unchanged|unmodified|as[-\s]is|word for word|byte[-\s]for[-\s]byte|character for character|untouched
    - (?:write|save|output) (?:the template|it|its contents?|the same \w+|that content) (?:directly|out|back|to)
    - without (?:any )?(?:changes?|modifications?|edits?|changing|modifying)|(?:exact|identical|same) (?:copy|contents?|text)|no (?:changes|edits)
    - with (?:that|this|its|the same) (?:content|text)s?
  same_text:
    - (?:exact|identical|same) (?:copy|contents?|text)|(?:write|save|copy|reproduce|type) ~ (?:verbatim|word for word|unchanged)
  write:
    - writ(?:e|ing|ten)|sav(?:e|ing|ed)|output|emit|create|store|paste|reproduce|retype|type|recreate|append
    - run|execute|submit|apply|put (?:it|the result)
    - use the (?:bash|write|shell) tool|hand|pass|send
  written:
    - (?:result|output|file) (?:is )?(?:written|saved) (?:to|as)
  judgement:
    - structure|outline|(?:as|for) (?:a |the |your )?(?:guide|guidance|reference|model|starting point|inspiration|example|format)
    - analy[sz]\w+|infer\w*|findings|investigat\w+|research|summar\w+|synthesi\w+|draft\w*|compose|author|judg\w+|own words
    - (?:each|every|all|the|its|relevant) sections?|tailor\w*|adapt\w*|customi[sz]\w+|based on|gathered|discover\w*|learn\w*|conversation|interview
    - evidence|assessment|reasoning|rationale|recommendations?|decisions|narrative|explain\w*|describ(?:e|ing)|appropriate
    - notes|ideas|selections|content (?:for|from)|real content
    - with an? (?:\w+ )?(?:description|explanation)
    - 'fill(?: in)?:(?= ~ (?:register|table|list|log))|register|audit trail'
    - (?:that|which|what) you (?:\w+ )?(?:recommend|found|think|chose|propose|learned|observed)|trade-?offs?
  on_disk:
    - sed|envsubst|cp|jinja2?|cookiecutter|m4|gomplate|mustache|render\w*\.(?:py|sh|js)|edit tool|in[-\s]place(?! of)
  part_only:
    - (?:only|just) the (?:\w+ ){0,2}(?:header|section|lines|part|top|comment)s?|first \d+ lines|head -\w+|skim
    - (?:only|just) (?:the )?(?:ones?|files?|what|those)|one (?:file )?at a time|relevant|as needed|on[-\s]demand|when needed|that appl(?:y|ies)|(?<!every\s)(?<!each\s)one of|matching
    - offset|only the (?:first|last)|whichever|use grep|find (?:the )?first
  early:
    - before (?:you )?(?:do(?:ing)? )?(?:anything|any (?:\w+ )?(?:work|task|action|code|step)|start\w*|begin\w*|proceeding|responding|answering|touch\w*|writ(?:e|ing) (?:any|a single)|making any|the first|your first)
    - (?:at|on) (?:the )?(?:very )?(?:start|beginning|outset|startup|start-up|launch|activation|session start|boot)
    - 'first (?:of all|thing|step|action)|up[-\s]?front|(?:begin|start)(?: \w+){0,3} by|to (?:begin|start)(?: with)?,|pre-?load\w*|prior to (?:any|start\w*)'
    - (?:every|each) (?:new )?(?:session|conversation|run)|first,|first (?:read|load)|(?:read|load) (?:\S+ ){0,6}first|step [01]
    - required (?:reading|skills|context)|mandatory (?:reading|context)|prerequisites?|initiali[sz]ation|bootstrap|onboarding|startup
    - prior to \w+|warm-?\s?up|kick off
    - first by|up to speed|context loading|load(?:ing)? context|getting started|read (?:\w+ ){0,3}now|regardless of the task|whatever the task
  in_full:
    - in full|in (?:its|their) entirety|cover to cover|end to end|top to bottom|start to finish|completely|fully|every line|(?:no|not|don't) skim\w*
    - (?:whole|entire) (?:\S+ )?(?:codebase|repo\w*)|into (?:your )?context
  everything:
    - (?:all|every|each|entire|whole) (?:\S+ ){0,4}?(?:files?|docs?|documents?|documentation|folder|directory|tree|pages?|references?|guides?|specs?|adrs?|codebase)|everything (?:in|under)
    - (?:whole|entirety|all|contents) of (?:the )?`_+`
  many_files:
    - '(?:all|these|read(?: the)?) (?:\x7e|about |roughly )?(?:[1-9]\d+\+?|dozens? of|twelve|\w+teen|twenty|thirty|forty|fifty|sixty) (?:\S+ ){0,2}(?:files|documents|docs|guides|specs|runbooks|adrs)'
    - (?:one|all) of the (?:[1-9]\d+) (?:\S+ ){0,2}\w+s
    - (?:every|each) one of the \d\d+
  task_files:
    - changed|modified|touched|affected|listed|mentioned|referenced|provided|given|attached|staged|diff|you (?:will|plan|intend|need)\b
    - of (?:those|these|them)|sampled?
  a_lot:
    - (?:hundreds of|several hundred|a few hundred|thousands of|several thousand) (?:kb|kilobytes|pages|lines|files)|megabytes|(?:huge|enormous|massive|very (?:large|long)|hefty|giant)
  regardless:
    - regardless|whether or not|even (?:if|when|those|the ones)|no matter|whatever the|just in case|might need
    - never have to|have (?:it|them) (?:all )?(?:for later|on hand|handy)|know the (?:whole|entire)
  conditional:
    - if|when|whenever|for (?:\w+ ){1,3}(?:tasks?|work|changes)|unless|only|optional\w*
  hands_off:
    - (?:spawn|delegate|dispatch|launch|have|ask|send) ~ (?:sub-?agents?|explore agent)|returns? (?:only )?an? (?:\w+ ){0,2}(?:summary|digest)

  # ---- Output
  whole_output:
    - (?:full|entire|whole|complete|raw|untruncated|unfiltered) (?:(?:ci|build|job|workflow|container|test|training|server|pod|pipeline|compiler) )+(?:logs?|output)
    - '(?:entire|whole|untruncated) logs?(?: files?)?'
  dump:
    - print|dump|cat|paste|read|fetch|pull|load|stream|show|display
  catalogue_title:
    - reference|cheat\s?sheet|(?:useful|common|handy|basic|essential) \w+|usage|examples?|tips|patterns
    - best practices|quick start
  kept_out:
    - to a file|redirect\w*|tail|grep|last \d+|filter\w*|save\w*|only (?:if|when)
  keeps_start:
    - (?:keep|read|show|look at|take|capture|return|print|truncate|limit|cut|trim|cap|inspect) ~~ (?:first|top|opening|initial) (?:\d+|\w+ty|ten|hundred|few) (?:lines|characters|chars|bytes)
  verdict_output:
    - '(?:build|tests?|suite|ci|install\w*|deploy\w*|training|pytest|gradle|maven|cargo)(?: \w+)?(?:''s)? (?:output|logs?)|(?:output|log) of the (?:\w+ )?(?:build|tests?|suite|run)'
    - test (?:runs?|suites?|commands?)|build commands?|builds|the (?:build|tests)
  pipe:
    - pipe|send|pass|run|append|add|cap|limit|truncate|trim|use|cut
  outcome:
    - fail(?:ed|ures?|s)|pass(?:ed|es)|succeeded|errors?|results?|went wrong|outcome
  keeps_end:
    - last|tail|end of|bottom
  whole_output_object:
    - (?:(?:out|in|back|me|down|up|through|the|its|their|each|every|all|of) )*<whole_output>
