## For the author of a study

warning-stale-lesson = 이 스터디는 `{ $lesson }` 단원의 복사본이지만 데이터나 설정이 다르다. { $omitted }
advice-stale-lesson = 해당 부분을 언어마다 새 데이터에 맞게 고쳐 쓰거나 지운다. { $chores }
warning-stale-claims = 이 결과에는 맞지 않는 문장이 있다. { $omitted }
advice-stale-claims = 해당 줄을 결과에 맞게 고쳐 쓴다.
stale-lines = 전부 또는 일부를 뺀 줄: { $list }.
stale-keys = 원래 데이터에만 해당하여 쓰지 않은 키: { $list }.
stale-figures = 뺀 그림: { $list }.
stale-untouched = 아직 원래 단원 그대로인 파일: { $list }.
stale-assumed = 새 데이터에도 맞는지 확인할 설정: { $list }.
stale-own = 모든 내용이 새 데이터에도 맞는다면 `lesson = false`라고 적는다.

## For the reader of a lesson

advice-made-up = 그곳의 구간은 모델이 여전히 성립한다고 가정한 것이다. 이 데이터는 만들어 낸 것이므로 참 함수와 비교해 볼 수 있지만, 실제 데이터에서는 그럴 수 없다.
method-simulated-noise = 베이즈, σ = { $sigma } (모의실험 값)
method-quartered-noise = 베이즈, σ = { $sigma } (그 4분의 1)
