## Joining words

about = { $subject }: { $text }
span = { $low } ~{ "\u00A0" }{ $high }

## Families

answer-estimate = { $name }의 추정값은 약 { $estimate }이고, 참값은 { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-choices = 각 비율은 그 항목을 고른 행의 비율이므로 합이 1이 아닐 수 있다.
answer-largest-share = 가장 큰 것은 { $name }이다. 추정값은 약 { $estimate }이고, 참값은 { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-pieces = { $name }의 분포는 봉우리가 여럿이어서 { $level } 최고밀도 영역이 여러 구간으로 나뉜다({ $pieces }).
answer-above = { $name }의 참값이 { $limit }보다 클 확률은 { $probability }이다.
answer-point-for = 데이터는 ‘{ $name } = { $value }’ 가설을 사전분포보다 { $factor }배 더 지지한다.
answer-point-against = 데이터는 ‘{ $name } = { $value }’ 가설보다 사전분포를 { $factor }배 더 지지한다.
answer-next = { $horizon } ‘{ $name }’의 예측값은 약 { $estimate }이고, { $level } 예측 구간은 { $low }에서 { $high }까지이다.
answer-next-median = { $horizon } ‘{ $name }’의 중앙값은 약 { $estimate }이고, { $level } 예측 구간은 { $low }에서 { $high }까지이다.
answer-next-count = { $horizon } ‘{ $name }’의 예측값은 약 { $estimate }이고, 실제 값이 { $low } 이상 { $high } 이하일 확률은 적어도 { $level }이다.
answer-next-count-median = { $horizon } ‘{ $name }’의 중앙값은 { $estimate }이고, 실제 값이 { $low } 이상 { $high } 이하일 확률은 적어도 { $level }이다.
next-trials = { $next ->
    [1] 다음 시행에서
   *[other] 다음 { $next }번의 시행에서
}
next-time = 앞으로 { $next } 동안
next-exposure = ‘{ $exposure }’ 값이 { $next }일 때
next-observations = { $next ->
    [1] 다음 관측에서
   *[other] 다음 관측 { $next }개를 합한
}

## Groups

answer-comparison = { $higher } 쪽의 { $name } 값이 { $lower } 쪽보다 높을 확률은 { $probability }이다. 차이는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).

## Regression

answer-degree = 사후 확률이 가장 높은 것은 { $best } 모델이다({ $probability }). 그다음인 { $second } 모델과 비교한 베이즈 인자는 { $factor }이다.
answer-exact-degree = 데이터에 정확히 들어맞는 가장 단순한 모델은 { $best } 모델이다.
answer-zellner-siow = 준거(reference) 사전분포에서는 evidence가 정의되지 않으므로 Zellner–Siow 베이즈 인자로 모델을 비교한다.
answer-slope = { $x } 값이 { $step }만큼 커지면 { $y } 값은 약 { $estimate }만큼 변한다({ $level } 신용구간 { $low } ~ { $high }).
answer-prediction = { $inputs }에서 { $y }의 예측값은 약 { $estimate }이고, 새 관측값은 { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-inversion = 측정값({ $reading })에 해당하는 { $x } 값은 약 { $estimate }이다({ $level } 구간 { $low } ~ { $high }).
answer-alternatives = 곡선이 단조함수가 아니어서 다른 입력({ $others })에서도 같은 측정값이 나온다.
answer-unbounded = 측정값({ $reading })에 해당하는 { $x }의 { $level } 구간은 유한하지 않다. 그 근처에서 곡선이 너무 평평하거나 불확실하기 때문이다.
answer-unreached = 적합한 곡선이 { $reading }에 이르지 않으므로 이를 설명하는 { $x } 값은 없다.
answer-coverage = 데이터셋 { $sets }개로 실험한 결과, 데이터 구간에서 { $level } 예측 구간의 포함률은 σ가 참값일 때 { $true_noise }, 최소제곱 플러그인을 쓸 때 { $plug_in }, σ를 너무 작게 잡을 때 { $small_noise }이다.
size-degree = { $degree }차
size-functions = 기저함수 { $degree }개짜리

## Readouts and descriptions of figures

readout-estimate = { $name }의 추정값은 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
caption-posterior-densest = 데이터를 보기 전과 후의 분포. 색칠한 부분은 { $level } 최고밀도 영역이다.
readout-weight = 데이터의 가중치는 { $weight }이다.
readout-degree = RMSE { $rmse }, { $heading } { $score }, 확률 { $probability }.
readout-coverage = { $level } 예측 구간의 포함률은 { $covered }이다.
readout-coverage-gap = { $level } 예측 구간의 포함률은 데이터 구간에서 { $covered }, 빈 구간에서 { $gap }이다.
describe-band = 새 관측에 대한 { $level } 띠는 가장 좁은 곳에서 ±{ $low }, 가장 넓은 곳에서 ±{ $high }이다.
describe-fitted = 관측값 { $rows }개와 그 적합값이다. 두 축의 범위는 { $low }에서 { $high }까지이다.
describe-residuals = 잔차는 { $rows }개이고, 가장 큰 절댓값은 { $largest }이다.
describe-occam = { $size } 모델의 적합도는 { $fit }, 복잡도는 { $complexity }이다.
describe-winner = α = { $alpha }에서는 { $size } 모델이 선택된다.
describe-surface = 로그 evidence의 최댓값은 α = { $alpha }, σ = { $sigma }에서 { $value }이다.

## The grid check

grid-agrees = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 닫힌 형태와 일치한다. 두 방법으로 구한 확률의 차이는 최대 { $difference }이다. 이는 계산을 검산한 것일 뿐 모델이 데이터에 맞는다는 뜻은 아니다.
grid-agrees-groups = 그룹 { $groups }개 모두에서 원본 데이터로 계산한 격자가 닫힌 형태와 일치한다. 이는 계산을 검산한 것일 뿐 모델이 데이터에 맞는다는 뜻은 아니다.
grid-disagrees = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 닫힌 형태와 어긋난다. 이 결과를 믿어서는 안 된다.
grid-inconclusive = 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)는 자체 오차가 커서 닫힌 형태가 맞는지 판정할 수 없다.
grid-some-groups = 그룹 { $all }개 가운데 { $checked }개를 골라 격자로 검산했다.
grid-no-rows = 원본 데이터가 없어 격자 검산을 하지 않았다.
grid-degenerate = 주어진 행으로는 격자에 나타낼 수 있는 사후분포가 나오지 않아 격자 검산을 하지 않았다.
