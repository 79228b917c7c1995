## Curves, marks and axes

prior = 사전분포
likelihood = 우도
posterior = 사후분포
predictive = 예측분포
plug-in = 플러그인
density = 밀도
probability = 확률
share = 비율
limit = 기준값 { $limit }
mle = MLE
mode = 최빈값
median = 중앙값
mean = 평균
closed-form = 닫힌 형태
grid = 격자
log-odds = 로그 오즈
logarithm = 로그값
data = 데이터
no-data = 데이터 없음
truth = 참 함수
band-total = 새 관측
band-epistemic = 곡선(epistemic)
draws = 사후 표본
reading = 측정값
fitted = 적합값
residual = 잔차
bayes = 베이즈
degree = 차수
functions = 기저함수 개수
fit = 적합도
minus-complexity = −복잡도
nats = nat
best-cell = 최적 격자점
optimum = 최적점
coverage = 포함률
covered = 데이터 구간
gap = 빈 구간
unbounded = 유한하지 않음

## Sliders

slider-strength = 사전분포의 강도 κ
slider-rows = 관측 수
slider-alpha = 사전분포의 정밀도 α
slider-sigma = 가정한 σ

## Columns of tables

column-parameter = 모수
column-mean = 평균
column-sd = 표준편차
column-median = 중앙값
column-lower = { $level } 하한
column-upper = { $level } 상한
column-hdr = { $level } HDR
column-above = P(> 기준값)
column-pair = 첫째, 둘째
column-greater = P(첫째 > 둘째)
column-difference = 차이
column-ratio = 비
column-component = 성분
column-weight-before = 사전 가중치
column-weight-after = 사후 가중치
column-posterior = 사후분포
column-rows = n
column-data-weight = 데이터의 가중치
column-posterior-mean = 사후평균
column-posterior-sd = 사후 표준편차
column-batch-evidence = 묶음의 로그 evidence
column-rmse = 훈련 RMSE
column-ln-evidence = 로그 evidence
column-ln-bayes-factor = 로그 베이즈 인자
column-most-probable = 확률이 가장 높은 차수
column-probability-of = { $size } 모델의 확률
column-epistemic-sd = epistemic 표준편차
column-total-sd = 전체 표준편차
column-method = 방법

## Steps of a derivation

formula-precision = 정밀도의 합
formula-average = 가중평균
formula-covariance = 사후 공분산
formula-mean = 사후평균
formula-noise = 관측 잡음
formula-predictive = 예측분포

## What a regression's weights multiply

features-polynomial = 특징은 { $base }의 거듭제곱이다.
features-radial = 특징은 { $ranges } 범위의 Gaussian 기저함수이다.
features-fourier = 특징은 { $ranges } 범위를 한 주기로 하는 사인과 코사인이다.
features-spline = 특징은 { $ranges } 범위의 삼차 B-스플라인이다.

## Captions

caption-posterior = 데이터를 보기 전과 후의 분포. 색칠한 부분은 { $level } 신용구간이다.
caption-posterior-pieces = 데이터를 보기 전과 후의 분포. 색칠한 부분은 { $level } 최고밀도 영역이다.
caption-likelihood = 우도의 높이는 그림에 맞게 조정했다.
caption-improper = 사전분포는 넓이가 무한하므로 그리지 않았다.
caption-peers = 각각의 사후분포. 색칠한 부분은 { $level } 신용구간이다.
caption-peers-intervals = 각각의 추정값과 { $level } 신용구간. 높은 것부터 나열했다.
caption-side-by-side = 각 분석의 사전분포, 우도, 사후분포.
caption-parameters = 사후분포의 요약. 사전분포: { $prior }.
caption-parameters-posterior = 사후분포: { $posterior }.
caption-parameters-evidence = 로그 evidence: { $value }.
caption-parameters-hdr = 신용구간은 양쪽 꼬리의 확률이 같고, HDR(최고밀도 영역)은 같은 확률을 담는 가장 짧은 영역이다.
caption-estimates = 사후분포의 가운데 부분과 네 가지 점추정값.
caption-strength = 사전평균은 그대로 두고 강도만 바꾸었을 때의 사후분포.
caption-sequential = 데이터를 첫 행부터 차례로 반영할 때 사후분포의 변화.
caption-sample = 일부 행만 뽑아 나타냈다.
caption-predictive = 사후 예측분포.
caption-plug-in = 플러그인 예측은 MLE를 참값처럼 대입한 것이다.
caption-simplex = 세 비율의 결합 사후분포. 등고선에 적힌 값은 그 안쪽의 확률이다.
caption-transformed = 같은 분포를 원래 척도와 { $scale } 척도에서 본 모습. 사전분포: { $prior }.
caption-components = 성분마다 가중치에 evidence를 곱한 뒤 합이 1이 되도록 맞춘다.
caption-steps = 처음 n행까지 보았을 때의 { $name }. 각 묶음의 evidence는 윗줄의 사후분포로 계산한다.
caption-template = 모든 모델에 공통인 갱신. ν에는 충분통계량이, n₀에는 데이터의 양이 더해진다.
caption-grid = 닫힌 형태로 구한 곡선과 원본 데이터만으로 계산한 격자점.
caption-difference = 두 그룹 간 차이({ $first } − { $second })의 사후분포.
caption-comparisons = 그룹의 쌍별 비교. 차이는 첫째에서 둘째를 뺀 값, 비는 첫째를 둘째로 나눈 값이며 추정값은 중앙값이다.
caption-fit = { $size } 모델의 적합 결과. 각 입력에서 안쪽 띠는 곡선을, 바깥쪽 띠는 새 관측을 { $level }의 확률로 담는다.
caption-fitted = 관측값과 적합값. 완벽히 맞으면 모든 점이 직선 위에 놓인다.
caption-draws = 사후분포에서 뽑은 곡선 { $count }개(시드 { $seed }).
caption-ridge = 두 곡선은 같다. { $level } 띠는 베이즈 회귀에만 있다.
caption-residuals = 잔차는 0 주위에 고르게 흩어져야 한다. 휘거나 깔때기 모양이면 모델이 놓친 것이 있다.
caption-closing-in = 데이터를 첫 행부터 차례로 반영할 때 { $level } 띠의 변화.
caption-evidence = 모델별 { $score } 값과 훈련 오차. 가장 좋은 모델에 동그라미를 쳤다.
caption-off-axis = 축 아래로 벗어난 값은 화살표로 나타냈다: { $values }.
caption-models = evidence로 비교한 모델. 사전 확률은 모두 같고, RMSE는 최소제곱 적합의 값이다.
caption-models-bayes-factor = 첫 모델에 대한 베이즈 인자로 비교한 모델. 사전 확률은 모두 같고, RMSE는 최소제곱 적합의 값이다.
caption-degree = 모델별 적합 결과와 다른 모델과의 비교. 지금 보는 모델은 색칠했고, 가장 좋은 모델에는 동그라미를 쳤다.
caption-occam = 로그 evidence는 적합도에서 복잡도를 뺀 값이다.
caption-surface = α와 σ에 따른 { $size } 모델의 로그 evidence. 등고선에 적힌 값은 최댓값과의 차이(nat)이다.
caption-sensitivity = α를 바꾸어 가며 모델을 비교한 결과.
caption-alpha = 사전분포의 정밀도에 따른 각 모델의 확률.
caption-prior-width = α에 따라 선택되는 모델. 왼쪽으로 갈수록 사전분포가 넓다.
caption-predictions = { $y }의 예측. { $level } 구간은 새 관측에 대한 것이므로 관측 잡음을 포함한다.
caption-inversions = 측정값에서 역으로 추정한 입력. 구간은 그 측정값이 예측 구간에 드는 입력 전체이다.
caption-coverage = 데이터셋 { $sets }개에서 구한 { $level } 예측 구간의 포함률. ±는 데이터셋 간 변동으로 구한 몬테카를로 오차이다.
caption-seed = 시드는 { $seed }이다.
caption-widths = 이 페이지의 데이터에서 구한 방법별 예측 표준편차.
caption-methods = 한 데이터셋에 그린 두 가지 { $level } 띠. 데이터가 없는 곳에서 넓어지는 것은 베이즈 방법뿐이다.
caption-overconfidence = 같은 데이터에서 σ를 모의실험 값의 4분의 1로 둘 때와 그대로 둘 때의 { $level } 띠.
caption-sigma = 가정한 σ에 따른 한 데이터셋의 띠와 전체 데이터셋의 포함률.

column-quantity = 유도량
column-expression = 식
column-draw-error = 수치 오차
caption-derived = 모수로부터 계산한 양. 구간에는 모수들이 함께 변하는 정도가 반영되어 있다.
caption-derived-draws = 수치 오차가 적힌 양은 닫힌 형태가 없어, 사후분포에서 독립적으로 뽑은 표본 { $draws }개로 계산했다. 중앙값과 구간의 양 끝은 정확한 값과의 차이가 이 오차 이내일 가능성이 매우 높다.
