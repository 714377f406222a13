# What is known about commands. `with` and `unless` are regular expressions over the arguments,
# joined by spaces. The first entry that matches decides.
#
# prints    what makes its output plainly large
# huge      it is reported even in a list of commands for look-up, which orders none of them
# doubtful  the size depends on things that a prompt does not show
# verdict   progress comes first and the outcome last
# slow      it commonly runs for many minutes
commands:
  - {programs: [gh], with: '^run view\b.*--log-failed', prints: the whole log of each failed CI step, huge: true, verdict: true}
  - {programs: [gh], with: '^run view\b.*--log', prints: the whole log of a CI run, huge: true, verdict: true}
  - {programs: [curl], with: '/consoleText\b', unless: '(^| )(-[a-zA-Z]*[oOr]|--output|--range)\b', prints: the whole log of a CI build, huge: true, verdict: true}
  - {programs: [glab], with: '^ci trace\b', prints: the whole log of a CI job, huge: true, verdict: true}
  - {programs: [gh], with: '^(run watch|pr checks\b.*--watch)', slow: true}
  - {programs: [docker-compose], with: '^logs$', prints: the whole log history of every service}
  - programs: [docker, podman, docker-compose]
    with: '^(compose (-\S+ \S+ )*|container |service )?logs\b'
    unless: '--tail(?![= ](all|-1)\b)|--since|(^| )-n ?\d|^logs$'
    prints: a container's whole log history
  - programs: [kubectl, oc]
    with: '^(-n \S+ )?logs\b'
    unless: '--tail(?![= ]-1\b)|--since|--limit-bytes|^logs$|^(?!.*--tail).*( -l |--selector)'
    prints: a pod's whole log history
  - programs: [kubectl, oc]
    with: '^get\b(?=.*( -A\b|--all-namespaces))(?=.*-o ?=?(yaml|json)\b)'
    prints: every field of every such object in the cluster
  - programs: [journalctl]
    unless: '(^| )-[a-z]*[nSefp]|--(lines|since|grep|disk-usage|vacuum|list|follow|priority)'
    prints: the whole journal
  - {programs: [adb], with: '^logcat\b', unless: ' -[tTcsme]\b|:S\b|--pid', prints: the whole device log}
  - programs: [cat]
    with: '(^| )(/var/log/\S+|\S*(build|train\w*|server|debug|ci|test\w*|output|app\w*|\*)\.log|\S*logfile\S*)( |$)'
    prints: a whole log file
  - programs: [cat]
    with: '(package-lock\.json|pnpm-lock\.yaml|(yarn|Cargo|poetry|uv)\.lock)( |$)'
    prints: a whole lock file
  - programs: [xcodebuild]
    with: '(^| )(build|test|archive|build-for-testing|-scheme)( |$)'
    unless: '-quiet|-list|-version|-show|-license|-resolve|-export|^clean(?!.* (build|test|archive)\b)'
    prints: every compiler command of an Xcode build
    verdict: true
    slow: true
  - programs: [gradle, gradlew]
    with: '(^| )(build|assemble\w*|bundle(Release|Debug)|--info|--debug)( |$)'
    unless: '(^| )(-q|--quiet|--dry-run|--tests|dependenc\w+|help)( |$)'
    prints: every task of a full Gradle build
    verdict: true
    slow: true
  - {programs: [gradle, gradlew], with: '(^|[ :])(test|check|build|assemble\w*)( |$)', verdict: true}
  - programs: [mvn, mvnw]
    with: '(^| )(install|package|verify|deploy|-X)( |$)'
    unless: '(^| )(-q|--quiet|-l|--log-file)( |$)'
    prints: every download and plugin step of a full Maven build
    verdict: true
    slow: true
  - {programs: [mvn, mvnw], with: '(^| )(test|compile|install|package|verify)( |$)', verdict: true}
  - programs: [make, gmake, ninja, cmake, bazel]
    with: '(^| )(V=1|VERBOSE=1|--verbose|--subcommands|-v)( |$)'
    unless: '^-v$'
    prints: every compiler command of a native build
    verdict: true
  - programs: [make, gmake]
    with: '^(clean )?(all |world )?-j ?\S*( all| world)?$|^(clean )?(all|world|bzImage)$'
    prints: every step of a full native build
    verdict: true
    slow: true
  - {programs: [make], with: '(^| )(test\w*|check|ci|e2e|integration\S*|release|deploy)( |$)', verdict: true}
  - {programs: [cmake], with: '^--build\b.*(-j|--parallel|--clean-first)', unless: '--target|(^| )-t ', prints: every step of a full native build, verdict: true, slow: true}
  - {programs: [make], with: '^(-j ?\S+ ?)?(all|build)?$', verdict: true}
  - {programs: [bazel], with: '^(build|test) .*//\.\.\.', verdict: true, slow: true}
  - programs: [cargo]
    with: '^(build|test)\b.* (-vv?|--verbose)( |$)'
    prints: every compiler command of a Cargo build
    verdict: true
  - {programs: [cargo], with: '^(\+\S+ )?(build|test|nextest|bench|install)\b', unless: '--list|--help', verdict: true}
  - programs: [docker, podman]
    with: '^(buildx |compose )?build\b.*--progress[= ]plain'
    prints: the output of every layer of an image build
    verdict: true
  - {programs: [docker, podman], with: '^(buildx |compose )?build\b', verdict: true}
  - programs: [pytest]
    with: '(^| )(-vv+|-v\b.*--cov|--cov\S* .*(-v|--verbose)\b|--verbose\b.*--cov|-(sv|vs)+\b|-v -s\b|-s -v\b)'
    unless: '\.py\b|::|(^| )(-k|-m|-x\w*|--lf|--last-failed)( |$)|[<{$]'
    prints: a line or more for every test of the suite
    verdict: true
  - {programs: [pytest, tox, nox, unittest, rspec, phpunit, ctest], unless: '--co\b|--collect-only|--version|--help|--fixtures|--markers|(^| )-[lN]\b', verdict: true}
  - programs: [go]
    with: '^test\b(?=.* -v\b)(?=.* \./\.\.\.)'
    unless: '-run\b'
    prints: two lines for every test of the module
    verdict: true
  - {programs: [go, dotnet, swift, flutter, mix, deno, sbt], with: '^test\b', unless: '-list', verdict: true}
  - {programs: [dotnet, swift, flutter], with: '^(build|publish)\b', verdict: true}
  - programs: [npm, pnpm, yarn]
    with: '^(install|ci|i)\b.*(--verbose|--loglevel[= ](verbose|silly)|-ddd)'
    prints: a line for every request of the install
    verdict: true
  - programs: [npm]
    with: '^(ls|list) (--all|-a)( --json)?$'
    prints: the whole dependency tree
  - {programs: [npm, pnpm, yarn, bun], with: '^(run )?(test\S*|build\S*|e2e|ci|install)( |$)', unless: '--list', verdict: true}
  - {programs: [jest, vitest, mocha], unless: '--list|--version|--help|--showConfig', verdict: true}
  - {programs: [playwright, cypress], with: '^(test|run)\b', unless: '--list', verdict: true, slow: true}
  - {programs: [pip, pip3], with: '^install\b', verdict: true}
  - {programs: [terraform, tofu], with: '^(plan|apply)\b', verdict: true}
  - {programs: [ansible-playbook], with: ' -vvv+', prints: every module call of the play, verdict: true}
  - {programs: [ansible-playbook], unless: '--list', verdict: true}
  - programs: [git]
    with: '^(--no-pager )?log( (-p|--patch|--stat|--all|--full-history|--graph))+$'
    unless: '^(--no-pager )?log( --all| --graph)+$'
    prints: the changes of every commit in the history
  - programs: [grep]
    with: '^(-\w+ )*-\w*[rR]\w* (-\w+ )*(\S{1,12} ?|[\w|\\]+)( +(\.|\./|\*|/))?( --include\S+)*$'
    unless: '(^| )-\w*[lLcqm]|[<{$\[]|[A-Za-z]+(_|[a-z][A-Z])[A-Za-z]'
    prints: every matching line of the repository, dependency folders included
  - {programs: [grep], with: '^(-\w+ )*-\w*[rR]\w* .* \./?$', unless: '(^| )-\w*[lLcqm]|--include|--exclude', prints: every matching line of the repository, doubtful: true}
  - {programs: [rg], with: '^(-[nNiwuS]+ |--no-ignore |--hidden )*[a-z]{2,8} ?( \.)?$', unless: '(^| )pattern$', prints: every matching line of the repository}
  - {programs: [ls], with: '^(-\w+ )*-\w*R\w*( -\w+)*( \.| \./| /| ~)?$', prints: every file of the repository}
  - {programs: [find], with: '^(\.|\./|/|~)( -type [fd])?( -name \*(\.\*)?)?( -print| -ls)?$', prints: every file of the repository}
  - {programs: [tree], with: '^(-[af]+|(-[af]+ )?[./])$', prints: every file of the repository}
  - {programs: [torchrun, deepspeed, accelerate], slow: true}

# A script of the project's own whose name says that its outcome comes last.
verdict_scripts: '(?<![a-z])(tests?|build|train|deploy|e2e|ci|migrate)[\w-]*\.(sh|py)$'
interpreters: [python, python3, bash, sh]

# Programs that run the command after them, each with the number of its own plain arguments.
wrappers: {sudo: 0, time: 0, nice: 0, env: 0, nohup: 0, setsid: 0, stdbuf: 0, npx: 0, bunx: 0,
           xcrun: 0, exec: 0, timeout: 1, gtimeout: 1, uv run: 0, poetry run: 0, pipenv run: 0,
           bundle exec: 0, pnpm exec: 0, python -m: 0, python3 -m: 0}
# Programs that bound the command after them by their first plain argument.
time_limits: [timeout, gtimeout]
# Programs that return at once and leave a job running.
detachers: [sbatch, qsub, bsub, systemd-run]
# Stages of a pipeline that pass all of their input on.
pass_through: [tee, cat, less, more, ts]
shell_languages: [bash, sh, shell, zsh, console, shell-session, terminal]
