# A section is parsed only if one of these words stands in it, with the phrase of that name nearby.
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
