# Include it in .gitlab-ci.yml, in a project with models/ and baseline/, and add a pipeline schedule. Set the variable
# PLUMBLINE_URL to the git URL of plumbline. The cache carries the history from night to night.
.plumbline:
  image: debian:12
  rules: [{if: $CI_PIPELINE_SOURCE == "schedule", when: always}]
  before_script:
    - apt-get update && apt-get install -y git make ca-certificates
    - git clone --depth 1 "$PLUMBLINE_URL" /opt/plumbline
    - make -C /opt/plumbline dependencies && make -C /opt/plumbline -j "$(nproc)"
    - export PATH="/opt/plumbline/build:$PATH"

plumbline-shard:
  extends: .plumbline
  parallel: 4
  allow_failure: true # the merge gives the verdict, also on a shard that never finished
  cache: {key: plumbline, paths: [history], policy: pull}
  script:
    - plumbline verify models --baseline baseline --previous history --timeout 1800
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shards/$CI_NODE_INDEX"
  artifacts: {when: always, paths: [shards], expire_in: 1 day}

plumbline-merge:
  extends: .plumbline
  needs: [plumbline-shard]
  cache: {key: plumbline, paths: [history], when: always}
  script:
    - plumbline merge shards/* --previous history -o night
  after_script:
    - mkdir -p history && cp night/summary.json history/
  artifacts:
    when: always
    paths: [night]
    reports: {junit: night/junit.xml}
