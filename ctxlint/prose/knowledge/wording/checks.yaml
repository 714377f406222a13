# Jobs and looking at them. `wording.py` gives the notation.
job:
  - jobs?|(?:re)?builds?|deploy(?:s|ments?)?|rollouts?|training|pipelines?|ci|workflows?|tasks?|workers?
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
  - '^\W*(?:(?:running|pending|queued|processing|in[-_\s]progress)(?:[\s,/`]|or\b)*)+(?:[|:\u2192]|->)'
  - (?:still|while|as long as) ~ (?:running|pending|queued|processing|in[-_\s]progress|active|going|building|working|alive)
  - (?:not|isn't|hasn't|aren't|haven't) (?:yet )?(?:done|finished|completed?|ready)|not (?:there )?yet
  - (?:not|isn't|hasn't) [`\"']\w+|if not,? (?:wait|sleep|pause|give)|(?:as long as|while) ~ (?:reports|says|shows|returns|is listed)|still (?:listed|there|says|shows|[`\"'])
  - (?:^\W*|(?:if|when|on|returns|answers|says|is|get) )`(?:running|pending|queued|processing|\w*in_progress)`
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
pause_and_look:
  - <a_pause> ~ (?:<look> ~ again|re-?check)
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
  - questions?|feedback|clarif\w+|(?:ask|asking|until) (?:the )?(?:user|them)|(?:call|calling|using) (?:more )?(?:tools|functions)|user (?:stops|says|confirms|approves)
  - until you (?:know|understand|find|are|can|have (?:what|enough))|only after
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
polls_people:
  - poll (?:the |your |all )?(?:team|audience|group|everyone|<person>)
repeat:
  - repeat(?:ing)?|loop(?= (?:back|until|on|over|this|that|steps?|while))|rinse|do(?:ing)? (?:it|this|that|so) again
  - (?:go|jump|head) back to|return to (?:step|\d)|goto|go to step|start over|keep (?:at it|going|doing)
  - continue(?= (?:until|till|like|this|so))|carry on|re-?(?:run|issue|send) (?:this|that|it|the (?:same )?(?:command|query|call))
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
  - (?:start|launch|submit|dispatch|spawn|kick|trigger)\w* ~ <job>|(?:takes?|needs?|lasts?) ~ (?:minutes|hours?)|wait\w* (?:for|until)
  - babysit\w*|how it.s going|how ~ (?:is|are) doing|is over|it.s over
  - executing|throughout the \w+
  - long[-\s]running
blocking_call:
  - '[-\w]*timeout\w*\W+\d{3,}|block\W{1,4}true|--watch|run watch|[-\w]*wait[-\w]*'
with_restraint:
  - deliberately|sparingly|occasionally|as needed|only when
a_floor:
  - at least|no (?:more often|faster|sooner) than|minimum
a_fallback:
  - if ~~ (?:own (?:polling )?loop|own polling|yourself|manually|by hand|instead of)|if you (?:must|have to)|last resort
an_event:
  - events?|acks?|acknowledge?ments?
long_poll:
  - long[-\s](?:poll\w*|timeouts?)|(?:poll|call|it) blocks
busy_meanwhile:
  - (?:in|for|during) (?:long|active|extended) (?:\w+ )?(?:sessions?|implementation|work)|(?:as|while) you (?:work|go|code|edit)|(?:after|on) (?:major|significant) changes
  - \w+_heartbeat|(?:send|emit) a heartbeat|see liveness|(?:signal|show|prove) that you
work:
  - fix|edit|refactor|revise|rewrite|adjust|implement|address|correct|improve|tweak|resolve|patch|iterate|amend|modify|clarify|debug|apply|handle|process|commit
  - fixing|editing|adjusting|iterating
paging:
  - next (?:page|item|file|task|batch|goal|story|wave)|cursor|pagina\w+|each (?:item|file)|offset|no more (?:results|pages|items)|(?:a|the|each|your) fix(?:es)?|to fix (?:the|it|them)
few_tries:
  - (?:twice|two (?:\w+ )?(?:samples|readings|snapshots|measurements))(?! (?:a|an|per|every|each)\b) ~~ apart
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
