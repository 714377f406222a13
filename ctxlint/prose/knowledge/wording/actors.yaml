# Who acts. `wording.py` gives the notation.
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
if_the_model:
  - '(?:if|when|whenever|unless) (?:you|the agent|the assistant)(?: <modal>)?(?=\s*\Z)'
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
  - '[;\u2014\u2013]|\s--?\s|instead(?! of)|but|so(?! that)|just'
program:
  - scripts?|helpers?|tools?|wrappers?|daemons?|watch(?:er|dog)s?|waiters?|pollers?|hooks?|cron\w*
  - schedulers?|servers?|services?|sdks?|librar(?:y|ies)|clients?|cli|runners?|harness|workers?
  - commands?|functions?|methods?|class|components?|apps?|applications?|code|programs?|process
  - systems?|platform|frontend|backend|ui|dashboard|browser|page|widget|sidecar|controller|bot
  - pipelines?|workflows?|tests?|loop|monitor|thread|plugin|extension|kubernetes|kubelet|systemd|ci
  - supervisor|probe|exporter|generator|installer|implementation|module|handler|endpoint|consumers?|callers?|integration|engine
person:
  - users?|humans?|persons?|people|customers?|operators?|requesters?|reporters?|readers?|admins?|administrators?|technicians?|visitors?
  - 'on-?call(?: engineer)?|engineers?|maintainers?|owners?|teammates?|colleagues?|staff'
# What keeps a schedule of its own.
machine:
  - (?:liveness|readiness|startup|health|uptime|synthetic)[-\s]?(?:probes?|checks?|monitors?)|liveness|readiness|probes|healthchecks?
  - kubelet|prometheus|scrapers?|cron(?:tab|jobs?)?|schedulers?|timers?|daemons?|sidecars?|watchdogs?|sensors?|supervisors? config\w*|load balancers?|autoscalers?|alerts?
# "Operator: wait..." gives the step to someone else.
others_label:
  - for (?:the|each|every) <machine>,|(?:in|inside) (?:the|your|that) (?:function|script|handler|component|dag|class|method),|on your own (?:machine|laptop|computer),
  - (?:a|answer|(?:example|sample) (?:ticket|message|request|input|reply|answer))\s*:|(?:close|end|finish|reply|respond|answer|sign off) with\s*:(?!\s*`)
  - '(?:translate|rewrite|proofread|rephrase|classify|implement|configure)\b[^:,]*:'
  - '\W*(?!health[-\s]?check)(?:for |the )*(?:<person>|(?:\w+ (?=sensor|probe|cron))?<machine>)(?: probe| job| entry)?\s*(?:\([^)]*\)\s*)?[:|]'
others_title:
  - acceptance criteria|user stor(?:y|ies)|(?:functional|product|feature) (?:requirements|spec\w*)|^user[-_\s](?:message|reply)|^\W*manual steps\W*$
  - (?:for|by) (?:the |an? )?<person>\W*$|<person>(?:'s)? (?:steps|actions|checklist|instructions|guide|runbook|tasks|part)
  - what (?:the |an? )?<person> (?:do|does|should|must|sees?|needs?)|what to (?:tell|say)|(?:user|customer)-facing|canned|(?:reply|message|email) (?:templates?|text)
  - <machine> (?:settings?|config\w*|defaults|polic(?:y|ies)|rules|spec\w*|conventions)|(?:liveness|readiness) probes?|^\W*probes
# What introduces a quotation that is not meant for the model.
words_to_pass_on:
  - messages?|notes?|notice|comments?|repl(?:y|ies)|answers?|respon(?:d|se)|e-?mails?|text|wording|say|says|tell|post|send|print|display|quote\w*|wrote|reads|paste|<person>|readme|docs
a_setting:
  - (?!alert|scheduler)<machine>|probe|settings|defaults|manifests?|charts?|helm|configur\w+|scrape|dockerfile|terraform|conventions?|slos?|slas?
for_a_person:
  - (?:on|in|from|restart|reboot|refresh|open|check|clear|unplug) your (?:own )?(?:phone|laptop|inbox|e-?mail|router|device|spam|mailbox)|come back (?:and|to) (?:tell|ask|me)|(?:contact|call|e-?mail) (?:us|support)|coffee
software:
  - functions?|methods?|class|components?|pages?|widgets?|hooks?|modules?|librar(?:y|ies)|clients?|sdks?|endpoints?|handlers?|features?|scripts?|dags?|<machine>
# An order to write software: the steps that hang on it are the software's.
authoring:
  - (?:write|implement|build|create|generate|design|add) (?:an?|the) (?:[\w-]+ ){0,2}<software>(?=\s*(?:[.:,]|$)| (?:that|which|for|with|in|to)\b)|implement `_+`
call_out:
  - \W*(?:important|note|warning|caution|critical|tip)\s*[:\]]
stative:
  - takes?|be|last|need|require|run for|block|return|print|show|tell|give|hang|finish|fail|stay|sit|keep running|not
other_subject:
  - (?:suggest|recommend|ask|request) that (?:they|the <person>)|ask (?:them|the <person>) for|(?:set|configure|change|tune) (?:\S+ ){1,4}?so that
  - (?:<person>|<machine>) (?:\w+ly |then |also )?(?:will|must|should|needs? to|ha(?:s|ve) to)(?! (?:\w+ly |then |also |still )?<stative>\b)
  - '(?:tell|ask|advise|instruct|remind|configure|set up|set|get|want|add|create|write|install|define)s? (?:the |an? |your )?(?:\w+ )?(?:<person>|<machine>)(?: entry| job| rule)? to'
  - let (?:them|the <person>) know (?:to|that they)|(?:advise|recommend|suggest)(?= \w+ing)|(?:explain|mention|say|write) in (?:your|the) (?:reply|answer|summary|message|comment)
  - (?:have|make) the (?:\w+ )?(?:<machine>|<person>|script|page|client|app|ui|widget|frontend)(?= (?:<look>|wait|sleep))
  - '(?:give|add|define|configure) ~ an? <machine>\s*:|(?:retry|back-?off|restart) (?:policy|schedule) (?:we|that|of|for)\b[^:]*:'
  - '(?:agent|session|run|someone) (?:once )?did this\s*:'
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
  - '(?:by printing|(?:message|text|note) to (?:show|send|print|display|post))\s*:|(?:save|write) (?:this |it )?(?:as|to) `_+`\s*:'
  - '(?:add|put|append|insert|paste) (?:this|these|the following)(?: \w+)? (?:to|in|into) (?:the |your )?(?:\w+ )?(?:file|workflow|script|makefile|dockerfile|crontab|config\w*|`_+`)\s*:'
  - '(?:with|send|post|print|show|display|use|include|append|leave) (?:\w+ )?(?:this|these|the following|the standard) (?:\w+ )?(?:message|note|notice|comment|reply|e-?mail|text|words|wording|advice)\b[^.]*:'
  - '(?:answer|reply|response|message|note|comment|e-?mail) (?:should |must |will )?(?:reads?|says?)\s*:'
  - '(?:put|add|write|include|document) ~ (?:in|to|into) the (?:readme|docs|documentation|runbook|guide|faq|ticket|release notes)\s*:'
  - '(?:done|performed|run|followed|carried out) by (?:the |an? )?<person>\b[^.]*:|not (?:by|for) you\b[^.]*:'
  - '(?:steps|instructions|checklist|advice) (?:for|to) (?:the |an? )?<person>\b[^.]*:|(?:tell|send|give|hand) (?:them|(?:the )?<person>)\b[^.]*:'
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
  - '<machine> (?:settings?|config\w*|defaults|polic(?:y|ies)|rules|spec\w*)\b[^.]*:|(?:configure|set up|define|give) ~ <machine>\b[^.]*:'
  - '(?:it|the (?:\w+ )?<program>) (?:will|must|should) do the following|(?:code|loops?|patterns?) like (?:this|these)\s*:'
  - '(?:the|this|that|your|our|an?) (?:\S+ ){0,3}?<program> (?:\w+ly |then )?(?:will|must|should|shall|needs to|has to|does|works|that|which|performs|handles|runs|executes|calls|uses|contains)\b[^.:]*:'
  - '<program> (?:automatically|internally|then)\s*:|(?:it|`_+`) (?:will|must|should|does)\b[^.:]*:'
  - '(?:flag|look for|watch for|check for|signs of|symptoms|requirements for|acceptance criteria)\b[^.]*:'
  - <program>'s? (?:\w+ )?(?:duties|job|responsibilit\w+|behaviou?r|logic|requirements|steps|loop)
  - what (?:the|this) (?:\w+ )?<program> (?:can|does|will)
# The user's own software, which the model writes or reviews.
product:
  - (?:from|in|inside) an? (?:\w+ )?(?:handler|component|controller|callback)
  - <for_a_person>|in (?:the|your) (?:<machine>|helm|terraform|nginx|compose) (?:config\w*|file|chart|spec)
  - (?:in|for|from) (?:your|the|their|the user's|generated|production) (?:\w+ )?(?:app|application|code|codebase|client|frontend|ui|component|sdk|integration)s?
  - (?:when|while|if you are|if you're) (?:writing|implementing|designing|reviewing|generating|authoring)
  - in (?:\w+ )?(?:tests|specs)|client[-\s]side|front-?end|websockets?|webhooks?|react|useeffect|setinterval
  - (?:unit|e2e|flaky) tests? (?:should|must)|test code|playwright|cypress|condition variables?
  - <program> (?:that |which )?you(?:'re| are)? (?:design|write|writing|build|building|implement\w*|review\w*|generate)
