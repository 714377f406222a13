# A section is parsed only if it holds one of a cue's `words`, with one of the `near` words within
# `reach` characters, and the phrase of the cue's name close by.
# Digits are not part of a word.
may_poll:
  - words: >-
      poll polls polled polling repoll periodically regularly continuously constantly continually
      frequently repeatedly cadence recheck rechecking sleep bare yield babysit goto
  - words: >-
      every each per once twice again repeat repeating repeated until till til periodic interval
      intervals keep continue between loop apart still times back running pending
    near: &time >-
      second seconds sec secs minute minutes min mins hour hours hr hrs hourly s m h sleep often
    reach: 300
  - words: >-
      again repeat repeating repeated until till til keep continue loop back still running pending
      each every reissue rerun re
    near: >-
      status progress state check checking checks query querying queries fetch fetching ping pinging
      probe probing refresh refreshing reload reloading ask asking call calling calls hit hitting
      look looking peek peeking requesting inspect inspecting cycle tail tailing log logs output
      squeue qstat sacct curl
    reach: 120
may_wait:
  - words: >-
      sleep sleeping timeout wait waiting pause idle block blocks blocking foreground synchronously
      minute minutes min mins hour hours ms
may_judge_silence:
  - words: &verdict >-
      kill killed terminate terminated abort cancel restart relaunch respawn resubmit requeue
      failed pkill scancel sigkill sigterm stop nuke bounce fail abandon reset reboot recycle
      reassign rerun interrupt give ctrl respawned replaced presumed shut tear plug restarted
      cancelled canceled aborted
    near: *time
    reach: 400
  - words: *verdict
    near: >-
      twice row consecutive successive quiet silent silence dark stops growing grown moved advanced
      unchanged identical checks polls ticks looks anything nothing
    reach: 200
  - words: hung hang stuck dead stalled frozen wedged crashed died unresponsive deadlocked
may_launch:
  - words: >-
      nohup setsid disown detach detached background sbatch qsub bsub tmux screen submit launch kick
      fire queue eta wait enqueue dispatch asynchronously
    near: >-
      minute minutes min mins hour hours hr hrs day days m h overnight night afternoon
      morning ages long
    reach: 600
  - words: hour hours overnight poll polling sleep busy checking
  - words: check
    near: repeatedly continuously constantly keep loop over on
    reach: 30
may_fill_template:
  - words: >-
      template templates tpl tmpl boilerplate skeleton stub scaffold placeholder placeholders
      replace replacing substitute substituting swap swapping swapped replaced substituted verbatim
      example sample exact exactly identical fill change substitutions
  - words: place instead
    near: here your me
    reach: 40
  - words: unchanged
    near: write save copy reproduce type
    reach: 80
may_read_early:
  - words: read load ingest study review absorb open cat preload reading required loading pull pulling slurp consume
    near: >-
      before start starting startup begin beginning outset launch activation boot first front upfront
      preload preloading preloaded pre prior session conversation run step required mandatory
      prerequisite prerequisites initialization initialisation bootstrap onboarding warm warmup kick
      speed context started now regardless whatever
    reach: 110
may_order_output:
  - words: log logs output head
    near: >-
      full entire whole complete raw untruncated unfiltered first top opening initial beginning
      start head
    reach: 100
# For string literals in code, where most words are not prose.
may_instruct:
  - words: >-
      poll polling seconds minute minutes hours sleep periodically repeatedly until hung stuck
      stalled nohup placeholder placeholders template anything starting gradlew mvn mvnw xcodebuild
      gh docker kubectl journalctl pytest head grep every again entire tpl tmpl
