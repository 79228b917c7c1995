## The lab's own words. `lab-` messages go to its script, which fills in one value.

lab-title = Conjugate 실습실
lab-private = 모든 계산은 이 페이지 안에서 이루어지며 데이터는 이 컴퓨터를 벗어나지 않는다.
lab-language = 언어
lab-welcome = 표를 입력하거나 붙여 넣고, 또는 파일을 이 페이지에 끌어다 놓거나 예제에서 시작한다. 답은 여기에 나타나고 설정을 바꿀 때마다 따라 바뀐다.
lab-data = 1. 데이터
lab-question = 2. 질문
lab-prior = 3. 사전분포
lab-more = 추가 설정
lab-type = 첫 행에 열 이름이 있는 표를 입력하거나 붙여 넣기
lab-choose = 또는 CSV 파일이나 엑셀 파일 고르기
lab-lesson = 또는 예제에서 시작하기
lab-remove = { $value } 빼기
lab-preview = 읽어 들인 처음 몇 행
lab-kind-number = 숫자
lab-kind-label = 범주
lab-kind-date = 날짜
lab-model = 모델
lab-prior-form = 지정 방법
lab-default-prior = 기본값(가정이 적은 분포)
lab-idle = 준비됨
lab-working = 계산 중…
lab-checking = 격자로 검산 중…
lab-cancel = 취소
lab-cancelled = 취소했다.
lab-again = 다시 계산
lab-fault = 계속할 수 없다.
lab-crash = 계산이 중단되었다. 메모리가 부족했을 수 있다({ $value }).
lab-too-large = 파일이 실습실의 한도인 { $value } MB를 넘는다. `report` 명령은 크기에 상관없이 표를 읽는다.
lab-bad-link = 링크가 손상되어 아무것도 바꾸지 않았다: { $value }
lab-unknown-link = 중간에 잘렸거나 더 새로운 실습실에서 만든 링크이다
lab-try = 적용해 보기
lab-points = 클릭하면 점이 생기고 끌면 움직인다. 점에 초점을 두면 화살표 키로 옮기고 Delete 키로 지울 수 있다.
lab-add-point = 가장 넓은 빈 구간에 점 추가
lab-point = 점 { $value }
lab-exits = 내보내기
lab-exits-hint = 그림과 표마다 바로 아래에 HTML 조각과 이미지, CSV가 있다. 같은 결과를 내는 명령은 페이지 끝에 있다.
lab-save-page = 페이지(HTML)
lab-save-results = 결과(JSON)
lab-save-study = 스터디 파일
lab-save-data = 데이터
lab-link = 이 분석을 다시 여는 링크
lab-link-with-data = 이 링크에는 데이터가 들어 있다. 링크를 가진 사람은 누구나 데이터를 볼 수 있다.
lab-link-without-data = 이 링크에는 설정과 열 이름만 있고 행은 없다. 링크를 여는 사람에게 표도 함께 주어야 한다.
lab-link-alone = 이 링크에는 설정만 들어 있다.
lab-heading-columns = 그 밖의 열
lab-heading-assumptions = 가정
lab-heading-questions = 그 밖의 질문
lab-heading-regression = 회귀와 교정
lab-heading-reading-the-table = 표를 읽는 방법
lab-heading-saved-fits = 저장한 적합 결과
lab-heading-teaching = 수업용
lab-heading-wording-and-figures = 문구와 그림
lab-choice-point = 마침표
lab-choice-comma = 쉼표
lab-choice-semicolon = 쌍반점
lab-choice-tab = 탭
lab-choice-pipe = 세로선
lab-choice-space = 공백
lab-choice-cp949 = 한국어 Windows
lab-choice-windows-1252 = 서유럽 Windows
lab-choice-highest = 가장 높은 쪽
lab-choice-lowest = 가장 낮은 쪽
lab-choice-growing = 입력에 따라 커짐
lab-choice-ar1 = 다음 행으로 이어짐, AR(1)
lab-example-data = 완치,전체{ "\u000A" }14,20
lab-example-formula = log(y) ~ a * b
lab-example-given = y=14,trials=20
lab-example-prior = a=2,b=8,weight=0.5
lab-example-degree = 1, 비교하려면 0..6
lab-example-above = 수 또는 이름=수
lab-example-below = 수 또는 이름=수
lab-example-equals = 수 또는 이름=수
lab-example-known = 이름=수
lab-example-level = 0.95
lab-example-range = 0..10
lab-example-grid = 0..1,201
lab-example-figures = default,sequential
lab-example-label = 이름=문구
lab-example-unit = 이름=단위

## Questions that a table suggests

question-share = ‘{ $trials }’ 가운데 ‘{ $y }’의 비율은?
question-meta = 오차가 ‘{ $sigma }’인 측정값 ‘{ $y }’ 전체를 종합하면?
question-life = 수명 ‘{ $y }’ 값은 얼마나 되는가?
question-rate = ‘{ $exposure }’ 한 단위당 ‘{ $y }’의 발생률은?
question-curve = ‘{ $x }’에 따라 ‘{ $y }’ 값은 어떻게 변하는가?
question-mean = ‘{ $y }’의 평균은?
question-outcome = ‘{ $y }’ 값이 ‘예’인 비율은?
question-count = 횟수 ‘{ $y }’의 발생률은?
question-shares = ‘{ $y }’의 범주별 비율은?
question-by = ‘{ $group }’에 따라 다른가?

## Every option, as the form names it

option-y = 결과 열
option-x = 입력 열
option-formula = 모형식
option-trials = 시행 횟수 열
option-exposure = 노출 시간 열
option-censored = 중도절단 여부 열
option-event = 고장 여부 열
option-sigma = 행별 오차 열
option-precision = 행별 정밀도 열
option-weight = 행의 반복 횟수 열
option-group = 비교할 그룹 열
option-given = 표 없이 입력하는 값(한 줄에 한 행)
option-known = 알려진 상수
option-categories = 가능한 범주
option-prior = 사전분포 직접 입력(여러 줄이면 혼합)
option-pool = 부분 풀링
option-noise = 잡음
option-level = 구간의 확률
option-above = 이 값보다 클 확률
option-below = 이 값보다 작을 확률
option-best = 가장 좋은 그룹
option-control = 대조군
option-equals = 이 값과 같다는 증거
option-next = 예측할 개수
option-exceeds = 다음 관측이 이 값을 넘을 확률
option-steps = 중간 결과를 볼 행 수
option-degree = 차수
option-basis = 기저
option-center = 입력의 중심
option-scale = 입력의 척도
option-range = 기저의 범위
option-no-intercept = 절편 없음
option-flat-intercept = 절편은 수축하지 않음
option-standardized = 특징 표준화
option-select = 중요한 항 찾기
option-predict-at = 예측할 입력값
option-predict = 예측할 입력의 표
option-invert = 입력값을 역산할 측정값
option-replicates = 측정값마다 반복한 횟수
option-unknowns = 미지 시료의 표
option-encoding = 인코딩
option-sheet = 시트
option-delimiter = 칸 구분 기호
option-decimal = 소수점 기호
option-success = ‘예’를 뜻하는 값
option-missing = 결측 표시
option-no-header = 열 이름이 없는 표
option-first-line = 데이터의 첫 줄
option-last-line = 데이터의 마지막 줄
option-resume = 이어서 쓸 적합 결과
option-grid = 격자 검산의 축
option-truth = 모의 데이터의 참 곡선
option-alphas = 다시 비교할 α
option-alpha-grid = α의 격자
option-sigma-grid = σ의 격자
option-simulate = 모의 데이터셋 수
option-sets = 데이터셋의 표
option-covered = 모의 입력의 범위
option-gap = 포함률을 잴 빈 구간
option-seed = 시드
option-figures = 그림과 표
option-decimals = 소수 자릿수
option-title = 제목
option-label = 표시할 이름
option-unit = 단위
