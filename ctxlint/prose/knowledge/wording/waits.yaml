# What a length of time is the length of. `before_` ends the text ahead of it. `wording.py` gives the notation.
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
  - (?:thinks|works|reasons|computes|crunches|spins|trains|builds|compiles|renders|keeps (?:going|working)) for<hedge>
  - (?:for|cover|covers|outlasts?) (?:the|its) (?:full|whole|entire)<hedge>
job_takes:
  - takes?|lasts?|runs? for|needs?|blocks?|blocking
after_length:
  - (?:long )?(?:[\w-]+ ){0,2}<job>|to (?:run|finish|complete|build)|long|end to end
blocking:
  - block(?:s|ing)?(?! (?:of|the (?:merge|release)))|foreground|synchronous(?:ly)?|(?:single|one) (?:\w+ )?call
  - wait (?:\w+ )?(?:for|on|until) ~ (?:finish|complete|return|exit|end|done|result)\w*|wait (?:for it|it out)
  - let (?:it|the \w+) (?:finish|run|complete)|to completion|(?:does not|doesn't|won't) return|sit (?:through|tight)
  - (?:do not|don't|never) (?:background|interrupt|cancel)|just wait|and wait
  - (?:stay|remain) (?:on|in|with) (?:the|that) (?:call|command)|(?:hold|keep) the call open
run:
  - run|execute|invoke|call|start|launch|kick off|trigger|use|build|issue|fire off|submit|wait|block|let|give|set|pass
detached:
  - (?:in|to|into) the background|as a background|background(?:ed)? (?:it|task|job|process|the|mode)|backgrounded
  - detach(?:ed)?|nohup|setsid|disown|asynchronously|tmux (?:new\S*|session)|(?:in|under) (?:a )?tmux|screen -\w*d\w*|sbatch|qsub|bsub|(?:run_?in_?|is_)?background\W{1,4}true|run_in_background
detach_flag:
  - --(?:detach(?:ed)?|background|async|no-wait)
not_a_job:
  - candidates?|attendees?|participants?|students?|agenda|interviews?
  - users?|humans?|approv\w+|reply|respon(?:d|se)s?|expir\w+|valid|ttl|cooldown|meeting|people|customers?
waiter:
  - '[-\w]*(?:wait|watch)[-\w]*|(?:task|bash)output|\w+_output|block\W{1,4}true|rollout status'
slow:
  - long[-\s]running|slow|takes? (?:a while|a long time|ages|hours)|overnight|hours|lengthy|multi-hour|all night
  - training|fine-?tun\w+|(?:full|whole|entire|complete) (?:\S+ ){0,2}(?:suite|build|run)|e2e|end-to-end|soak|benchmarks?
  - suite needs|needs? ~ min\w*
very_slow:
  - overnight|hours|multi-hour|all night|long (?:job|run|training)|takes? (?:a long time|ages)
  - most of (?:the|a) (?:day|afternoon|morning|night)|all day|(?:over|more than|at least) an hour
new_session:
  - (?:new|fresh|later|separate) (?:session|conversation)
usual:
  - typical\w*|usual\w*|normal\w*|most|generally|in practice|on average
wait:
  - wait|await|block
run_command:
  - run|execute|invoke|build
run_all:
  - (?:run|execute) (?:both|them|(?:all|each) (?:of (?:these|them)|commands?|rows?)|every (?:command|row)|these (?:\w+ )?in order)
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
  - returns? (?:straight away|instantly|quickly|in seconds)|(?:need not|needn't|do not|don't|no need to) (?:stay|wait)|leave (?:it|that|them) to|used to take|nightly|(?:on|in) ci
  - (?:so )?(?:run|use) only|instead|returns? (?:immediately|at once|right away|an? (?:\w+ )?id)|(?:do not|don't|no need to) wait|skip|only (?:run|if|when)
long_cache:
  - (?:1|one)[-\s]?h(?:our)? (?:prompt[-\s])?cach\w+|cache (?:ttl|lifetime) ~ (?:1|one|an)[-\s]?h(?:our)?

# Ways to wait.
never_ends:
  - (?:dev|development|web|http|local|preview) servers?|daemons?|watch(?:er| mode)|tunnels?|port-forward|listeners?|keep (?:it )?running
way_to_wait:
  - your (?:only|sole) (?:job|task) is to (?:launch|start|submit|queue|kick)|(?:monitoring|follow-?up|the rest|results?) (?:is|are|will be|gets?) (?:handled|done|collected|posted|sent|e-?mailed|reviewed) (?:by|to|elsewhere|separately)
  - <person> (?:can \w+|will \w+|\w+s) (?:\w+ )?(?:`\S+` )?(?:later|tomorrow|afterwards)
  - end of your (?:job|task|work|part|turn|involvement)|your (?:job|task|work|part|turn|role) (?:ends|stops|is (?:then )?(?:done|over|finished|complete))|(?:end|close) (?:the|this|your) (?:session|conversation)|sign off
  - nothing (?:more|else|further) (?:is needed|is required|to do|for you)|that(?:'s| is) all (?:you|for|there)|no follow-?up|hand(?:s|ed)?[-\s]?(?:it )?(?:off|over) to
  - '(?:some(?:one|body)(?: else)?|i|we|they|<person>|team|(?:later|next|separate|another|different|new) (?:\w+ )?(?:session|agent|command|shift))(?: will|''ll| can) (?:\w+ )?(?:look|review|collect|pick|take|check|read|handle|inspect|follow|watch|monitor|evaluate)'
  - '(?:some(?:one|body)(?: else)?|<person>|team|(?:later|next|separate|another|different) (?:\w+ )?(?:session|agent|command|shift)) (?:looks|reviews|collects|picks|takes (?:over|it)|checks|handles|watches|monitors)'
  - notif\w+|(?:will be|get|are|you're|you'll be) (?:told|woken|pinged|alerted|re-?invoked|resumed)|wakes? you|tells? you when
  - push(?:ed|-based)|callback|webhook|system-reminder|(?:arrives?|delivered|announce\w*|reports? back|returns?) automatically|(?:delivered|posted|sent) (?:back )?to (?:you|this (?:session|conversation|chat|thread))|completion (?:event|message|notice|signal)
  - '(?:end|stop|finish|yield) (?:your|the) (?:turn|response|reply)|hand (?:control )?back|return control|(?:user|they|i)(?: will|''ll) ~ (?:tell|ask|come back|let you know|ping|check)'
  - run_?in_?background|schedulewakeup|monitor tool|waiter|watcher|auto-?announc\w+|wait(?:ing)? protocol
  - (?:receives?|get|be sent|sends?) (?:you )?an? (?:\w+ )?(?:message|notice|ping|event|signal|alert|wake-?up)|(?:tells?|messages?|pings?|alerts?|calls?|resumes?|interrupts?|wake) you|lets? you know|comes? back to you|hear back
local_way_to_wait:
  - (?:do not|don't|need not|needn't|no need to) (?:stay|stick around|hang around|wait)|you(?:'re| are) finished|(?:move|go on|proceed) to the next (?:ticket|task|item|issue)
  - 'e-?mails? (?:the|me|us|you)|(?:do|does)(?: not|n''t) depend on|(?:stop|end|finish) (?:there|here)|leave it (?:running|at that)|walk away|not your (?:job|concern|problem)|out of scope'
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
  - (?:repeated|periodic|constant) (?:status |progress )?(?:checks|queries)
banned_after:
  - (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed|not permitted)

# Silence.
sign_of_life:
  - logs?|\S+\.(?:log|out)|output|stdout|stderr|lines?|commits?|activity|progress|updates?|messages?|writes?
  - mtime|modification time|timestamp|file size|entries|entry|console|terminal|pane|tail|bytes|text|checkpoints?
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
  - (?:more than|over|at least) (?:\S+ ){1,3}(?:old|stale)|(?:mtime|modification time|last (?:write|line|entry|change)) ~~ ago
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
is_dead:
  - hung|hang|stuck|dead|stalled|(?:is|has|as|it.s) frozen|wedged|died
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
  - <person> (?:has been|have been|is|are|was|goes|stays) (?:inactive|idle|silent|quiet)|(?:user|customer) inactivity
  - <stream>|<own_reasoning>|<quiet_is_normal>
  - (?:[3-9]|\d\d+|three|five|seven|ten|\w+teen|thirty|sixty|ninety) (?:\w+ )?days|weeks?|months?
  - ^\W*(?:(?:an?|any|every|each|the|all|open|stale) )*(?:issues?|tickets?|pull requests?|prs?|discussions?|accounts?|leads?) ~ (?:with|without|that|which)
stream:
  - sse|websockets?|sockets?|connections?|(?:http|network|response|event|token) stream\w*|downloads?|reconnect\w*|curl|keep-?alive
