## For the author of a study

warning-copied-lesson = 이 페이지의 글과 설정은 ‘{ $value }’ 단원에서 가져온 것인데 데이터나 설정이 바뀌었다. 숫자는 새로 계산한 것이지만 그에 대한 설명은 틀릴 수 있다.
advice-copied-lesson = 글을 고쳐 쓰고 truth, prior, known, label, unit 같은 키를 확인한 뒤 스터디 파일에 ‘lesson = false’라고 적는다. 어떤 데이터에도 맞는 글로 시작하려면 ‘report new’로 새로 만든다.
warning-stale-claims = 이 결과에 맞지 않아서 뺀 문장이 있다: { $lines }.
advice-stale-claims = 해당 줄을 결과에 맞게 고쳐 쓴다.

## For the reader of a lesson

advice-made-up = 그곳의 구간은 모델이 여전히 성립한다고 가정한 것이다. 이 데이터는 만들어 낸 것이므로 참 함수와 비교해 볼 수 있지만, 실제 데이터에서는 그럴 수 없다.
method-simulated-noise = 베이즈, σ = { $sigma } (모의실험 값)
method-quartered-noise = 베이즈, σ = { $sigma } (그 4분의 1)
