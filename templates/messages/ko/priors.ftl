## Bayes' rule for a few hypotheses

model-bayes-table = 표로 보는 베이즈 정리
answer-hypothesis = ‘{ $claim }’의 확률은 { $probability }이다. 그 전에는 { $prior }였다.
answer-hypothesis-prior = ‘{ $claim }’의 확률은 { $prior }이다.
answer-likeliest = 가설 { $count }개 가운데 가능성이 가장 높은 것은 다음과 같다.
answer-mean-of-values = 각 값에 확률만큼 가중치를 주면 { $name }의 평균은 { $mean }이다.
column-hypothesis = 가설
column-prior = 사전확률
column-product = 사전확률 × 우도
column-posterior-probability = 사후확률
row-total = 합계
formula-bayes-rule = 베이즈 정리
caption-bayes-table = 우도는 그 가설이 참일 때 이 데이터가 나올 가능성이다. 사후확률은 사전확률 × 우도를 그 열의 합계로 나눈 값이다.
caption-hypotheses = 데이터를 보기 전과 본 뒤의 각 가설이다. 우도는 합이 1이 되도록 맞추었다.
caption-hypotheses-prior = 각 가설의 사전확률이다.
caption-updates = 행이 들어올 때마다 달라지는 각 가설의 확률이다. 각 줄이 다음 줄의 사전확률이 된다.
caption-updates-of = 행이 들어올 때마다 달라지는 { $name } 값별 확률이다. 각 줄이 다음 줄의 사전확률이 된다.
caption-updates-slider = 한 단계씩 본다. 사전확률은 앞 단계의 사후확률이고, 우도는 새로 들어온 행만으로 계산한 것이다.

## Priors that are given as NAME ~ DISTRIBUTION

prior-with-defaults = { $stated }, 나머지는 기본 사전분포
caption-priors = 직접 지정한 각 사전분포와 사후분포, 그리고 그 { $level } 구간이다.
caption-priors-some = { $all }개 가운데 처음 { $shown }개만 그렸다.
caption-integral-error = 사후분포는 적분으로 구했으며, 구간 양 끝의 오차는 표준편차의 약 { $error }배 이내이다.
integral = 적분
caption-grid-quadrature = 적분으로 구한 사후분포와, 원본 데이터만으로 계산한 격자의 점이다.
caption-grid-quadrature-of-sample = 검산에는 전체 { $all }행 가운데 { $rows }행을 쓴다. 위의 결과가 아니라 그 행들만의 사후분포이며, 적분으로 구한 곡선과 원본 데이터로 계산한 격자의 점을 함께 그렸다.
grid-quadrature-agrees = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 적분 결과와 일치한다. 두 방법으로 구한 확률의 차이는 최대 { $difference }이다. 이는 계산을 검산한 것일 뿐 모델이 데이터에 맞는다는 뜻은 아니다.
grid-quadrature-disagrees = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 적분 결과와 어긋난다. 이 결과를 믿어서는 안 된다.
grid-quadrature-inconclusive = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)는 자체 오차가 커서 적분 결과가 맞는지 판정할 수 없다.

## What a prior predicts

prior-draws = 사전분포에서 뽑은 곡선
caption-prior-predictive = 데이터를 보기 전에 사전분포만으로 예측한 결과이다.
caption-prior-seen = 점은 그 뒤에 실제로 관측된 값이다.
caption-prior-curves = 데이터를 보지 않은 사전분포에서 뽑은 곡선 { $count }개이다(시드 { $seed }).
caption-prior-others = 다른 입력은 대푯값에 고정했다.
answer-prior-curve = 사전분포에 따르면 { $input }에서 곡선은 { $level }의 확률로 약 { $low }에서 { $high } 사이에 있다.
