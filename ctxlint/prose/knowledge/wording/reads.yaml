# Reading. `wording.py` gives the notation.
read:
  - read|open|load|cat|view|fetch|print|display|get|grab|ingest|study|absorb|pre-?load|pull (?:in|up)|bring
  - look at|take|retrieve|review|go through|familiari[sz]e|digest|internali[sz]e|memori[sz]e|slurp
  - (?:have|take) a look
  - pull
  - use the read tool
template_import:
  - '@[\w./-]+\.(?:tpl|tmpl|template)'
read_or_import:
  - <read>|<template_import>
reading:
  - <read>|reading|loading|opening
must_be_read:
  - (?:must|should|shall|is to) be (?:read|loaded|opened)
read_a_file:
  - <template_import>
  - (?:<reading>|must be read) ~~ (?:\S*\w\.[a-z]\w*|\S*<template>\S*)|<template> ~~ be (?:read|loaded|opened)
template:
  - '[-\w]*(?:templates?|tpl|tmpl|boilerplate|skeleton|stub|scaffold)|\S+\.(?:example|sample|in|dist|j2)'
substitute:
  - replace|substitute|swap|fill|plug|interpolate|change|insert|put|set|drop|populate|update|stamp|sub in
  - replacing|substituting|swapping|filling|changing
  - (?:apply|make|do|perform) ~ (?:substitutions?|replacements?)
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
stand_in:
  - \w+_(?:here|placeholder)|(?:your|insert|placeholder)_\w+|(?:change|replace)_?me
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
  - run|execute|submit|apply(?! ~ (?:substitution|replacement))|put (?:it|the result)
  - use the (?:bash|write|shell) tool|hand|pass|send
written:
  - (?:result|output|file) (?:is )?(?:written|saved) (?:to|as)
judgement:
  - structure|outline|(?:as|for) (?:a |the |your )?(?:guide|guidance|reference|model|starting point|inspiration|example|format)
  - analy[sz]\w+|infer\w*|findings|investigat\w+|research|summar\w+|synthesi\w+|draft\w*|compose|author|judg\w+|own words
  - (?:each|every|all|the|its|relevant|other) sections?|tailor\w*|adapt\w*|customi[sz]\w+|based on|gathered|discover\w*|learn\w*|conversation|interview
  - evidence|assessment|reasoning|rationale|recommendations?|decisions|narrative|explain\w*|describ(?:e|ing)|appropriate
  - notes|ideas|selections|content (?:for|from)|real content
  - with an? (?:\w+ )?(?:description|explanation)
  - 'fill(?: in)?:(?= ~ (?:register|table|list|log))|register|audit trail'
  - (?:that|which|what) you (?:\w+ )?(?:recommend|found|think|chose|propose|learned|observed)|trade-?offs?
on_disk:
  - render(?= --?\w)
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

# Output.
whole_output:
  - (?:full|entire|whole|complete|raw|untruncated|unfiltered) (?:(?:ci|console|build|job|workflow|container|test|training|server|pod|pipeline|compiler) )+(?:logs?|output)
  - '(?:entire|whole|untruncated) logs?(?: files?)?'
dump:
  - print|dump|cat|paste|read|fetch|pull|load|stream|show|display
catalogue_title:
  - reference|cheat\s?sheet|(?:useful|common|handy|basic|essential) \w+|usage|examples?|tips|patterns
  - best practices|quick start|troubleshooting
procedure_title:
  - steps?|phase|stage|^\W*\d+|commands|diagnos\w+|verif\w+|protocol|procedure|workflow|process|instructions|build|run
another_way:
  - or|alternative(?:ly)?
kept_out:
  - to a file|redirect\w*|tail|grep|last \d+|filter\w*|save\w*|only (?:if|when)
  - failed \w+ only|only the failed
keeps_start:
  - (?:keep|read|show|look at|take|capture|return|print|truncate|limit|cut|trim|cap|inspect) ~~ (?:first|top|opening|initial) (?:\d+|\w+ty|ten|hundred|few) (?:lines|characters|chars|bytes)
verdict_output:
  - '(?:build|tests?|suite|ci|install\w*|deploy\w*|training|pytest|gradle|maven|cargo)(?: \w+)?(?:''s)? (?:output|logs?)|(?:output|log) of the (?:\w+ )?(?:build|tests?|suite|run)'
  - test (?:runs?|suites?|commands?)|build commands?|builds|the (?:build|tests)
run_output:
  - (?:the|its|that) (?:output|logs?)
how_it_ended:
  - (?:whether|if) ~ (?:succeeded|passed|failed|worked|finished|completed)|(?:pass|success) or fail\w*
pipe:
  - pipe|send|pass|run|append|add|cap|limit|truncate|trim|use|cut
outcome:
  - fail(?:ed|ures?|s)|pass(?:ed|es)|succeeded|errors?|results?|went wrong|outcome
keeps_end:
  - last|tail|end of|bottom
whole_output_object:
  - (?:(?:out|in|back|me|down|up|through|the|its|their|each|every|all|of) )*<whole_output>
