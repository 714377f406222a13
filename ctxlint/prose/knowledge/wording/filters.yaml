# Filters. `wording.py` gives the notation.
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
  - '\w*(?:template|tpl|tmpl|boilerplate|skeleton|stub|scaffold|placeholder)[-\w]*'
  - (?:replac|substitut|swap)\w*[^.]{0,60}(?:[{<$%@\[]|__)|verbatim|unchanged
  - (?<=\.)(?:example|sample)(?!\.\w)
  - (?:exact|identical|exactly the same) (?:text|copy|contents?)
  - '[`}>_%] (?:is |are )?(?:swapped|replaced|substituted)'
  - (?:change|fill|put|set) [^.]{0,40}(?:\{\{|__[a-z])\w*
  - <stand_in>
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
