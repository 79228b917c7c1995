## Logistic, Poisson and robust regression

model-logistic = 로지스틱 회귀
model-poisson = Poisson 회귀
model-heavy = 강건 회귀
parameter-sigma_heavy = 잡음의 척도 σ

measure-probability = { $y }의 확률
measure-label = { $y } 값이 { $label }일 확률
measure-rate = { $exposure } 한 단위당 { $y }의 발생률
measure-count = { $y }의 평균 횟수
the-measure = { $measure }
percentage-points = { $size }%p
in-percentage-points = { $measure }(%p)

effect-probabilities = 약 { $from }에서 { $to }까지 변하는 셈이다.
effect-probabilities-at = { $x } = { $at }에서 출발하면 약 { $from }에서 { $to }까지 변한다.
effect-odds = { $open ->
    [above] 데이터는 오즈비의 한쪽 한계만 정한다. 오즈비는 { $low } 이상이다.
    [below] 데이터는 오즈비의 한쪽 한계만 정한다. 오즈비는 { $high } 이하이다.
    [both] 데이터로는 오즈비의 범위를 정할 수 없다.
   *[none] 오즈비는 { $estimate }이다({ $low } ~ { $high }).
}
effect-rate = { $movement } { $open ->
    [above] { $measure } 값은 { $low }배 이상이다. 데이터는 이 비의 한쪽 한계만 정한다.
    [below] { $measure } 값은 { $high }배 이하이다. 데이터는 이 비의 한쪽 한계만 정한다.
    [both] { $measure } 값이 얼마나 변하는지는 데이터로 정할 수 없다.
   *[none] { $measure } 값은 약 { $estimate }배이다({ $level } 신용구간 { $low } ~ { $high }).
}
effects-held-typical = 각 비교는 나머지 입력을 대표값에 고정한 것이며, 인과관계라는 뜻은 아니다.

answer-linked-order = { $measure } 값은 { $probability }의 확률로 { $higher } 쪽이 { $lower } 쪽보다 높다.
answer-linked-points = 차이는 약 { $estimate }%p이다({ $level } 신용구간 { $low } ~ { $high }).
answer-odds-ratio = 오즈비는 { $estimate }이다({ $low } ~ { $high }).
answer-rate-ratio = 비로는 약 { $estimate }배이다({ $level } 신용구간 { $low } ~ { $high }).
answer-linked-level = { $measure } 값은 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-linked-prediction = { $inputs }일 때 { $measure } 값은 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-count-of-trials = 같은 조건에서 { $size }번 더 시행하면 성공 횟수는 { $level } 이상의 확률로 { $low } ~ { $high }회이다.
answer-count-of-row = 같은 조건의 새 행에서 횟수는 { $level } 이상의 확률로 { $low } ~ { $high }회이다.
answer-count-in-exposure = 같은 조건에서 노출이 { $size }일 때 횟수는 { $level } 이상의 확률로 { $low } ~ { $high }회이다.
answer-linked-inversion = { $measure } 값이 { $target }에 도달하는 { $x } 값은 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-linked-unbounded = { $measure } 값이 { $target }에 도달하는 { $x } 값은 데이터로 정할 수 없다. { $level } 구간이 유한하지 않다.
answer-linked-unreached = { $x } 값이 얼마이든 { $measure } 값은 { $target }에 이르지 않는다.
answer-extra-counts = 입력이 같은 행끼리도 우연 이상으로 다를 수 있으며, 구간은 이를 반영한다.

answer-sigma-heavy = 잡음은 꼬리가 두껍고, 그 척도는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-discounted = { $count ->
    [0] 적합에서 멀리 떨어져 비중이 크게 줄어든 행은 없다.
   *[other] { $count }개 행이 적합에서 멀리 떨어져 있다. 줄 번호와 보통 행에 견준 비중은 다음과 같다: { $lines }.
}
answer-discounted-sample = 표가 길어 표본과 가장 먼 행들만 살펴보았다.

discounted = 비중이 줄어든 행
predicted = 예측
observed = 관측
laplace = Laplace 근사
weighted-points = 가중 점
column-size = 크기
column-count = 횟수({ $level })
caption-weighted-points = { $link ->
    [logit] 가중치의 단위는 로그 오즈이다.{" "}
    [log] 가중치는 발생률의 로그값에 대한 것이다.{" "}
   *[identity] {""}
}가중 점 { $points }개로 적분한 값이며, 중앙값과 구간 끝의 오차는 표준편차의 { $error }배 이하로 추정된다.
caption-fit-linked = { $measure } 곡선과 { $level } 띠. 점은 행을 묶은 각 구간에서 관측된 값이다.
caption-effects-linked = 나머지 입력을 대표값에 고정했을 때 각 입력의 효과와 { $level } 신용구간. 점은 행을 묶은 각 구간의 관측값을 그 대표값에 맞추어 옮긴 것이다.
caption-readings-linked = 가로 막대는 곡선이 질문한 값에 이를 수 있는 입력의 범위이다.
caption-bins = 예측이 비슷한 행끼리 묶어 비교한 { $measure }의 예측값과 관측값. 모델이 맞으면 점이 직선 가까이에 놓인다.
describe-bins = { $bins }개 묶음에서 관측값과 예측값의 차이는 최대 { $largest }이다.
caption-in-order = 순서대로 그린 행. 띠는 { $level }의 확률로 그 중심을 포함한다.
caption-predictions-linked = { $measure } 값과 { $level } 신용구간. 새 행의 시행 횟수나 노출을 알면 그 횟수도 예측한다.
caption-inversions-linked = 곡선이 각 값에 이르는 입력.
caption-means-linked = ‘{ $factor }’ 수준별 { $measure } 값과 { $level } 구간. 평균은 가중치의 척도에서 구했다.
caption-contrasts-linked = { $link ->
    [logit] 차이의 단위는 로그 오즈이고, 비는 오즈비이다.
   *[log] 비는 발생률의 비이고, 차이는 그 로그값이다.
}
caption-grid-integral = 가중 점으로 구한 사후분포와 원본 데이터만으로 계산한 격자점. Laplace 근사는 봉우리에 맞춘 정규분포이다.
caption-grid-some-rows = 셋 모두 전체 { $all }행 가운데 { $rows }행만 쓴 것이어서 위의 결과와는 다르다.
caption-approximations = 세 방법으로 구한 각 가중치. 답은 가중 점으로 구한 것이다.
grid-integral = { $verdict ->
    [agrees] 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 적분 결과와 일치한다. 중앙값과 구간 끝의 차이는 표준편차의 { $difference }배 이하이다. 이는 계산을 검산한 것일 뿐 모델이 데이터에 맞는다는 뜻은 아니다.
    [disagrees] 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 적분 결과와 표준편차의 { $difference }배만큼 어긋난다. 이 결과를 믿어서는 안 된다.
   *[inconclusive] 원본 데이터 { $rows }행으로 계산한 격자({ $cells }점)가 적분 결과와 표준편차의 { $difference }배만큼 다르며, 어느 쪽이 더 정확한지는 판정할 수 없다.
}
grid-integral-groups = 그룹 { $groups }개 모두에서 원본 데이터로 계산한 격자가 적분 결과와 일치한다. 이는 계산을 검산한 것일 뿐 모델이 데이터에 맞는다는 뜻은 아니다.

warning-separation = 입력만으로 일부 결과가 빠짐없이 갈려서, 데이터는 { $name }의 { $open ->
    [above] 하한만 정하고 상한은 정하지 못한다
    [below] 상한만 정하고 하한은 정하지 못한다
   *[both] 범위를 정하지 못한다
}.
advice-separation = 구간 가운데 데이터가 정하는 쪽 끝만 보고한다. 다른 쪽 끝과 중앙값은 사전분포에서 나온 것이다.
doubt-separation = { warning-separation } 한계가 없는 쪽의 수치는 사전분포에서 나온 것이다.

warning-rough-integral = 점 { $value }개를 쓰고도 적분의 오차가 표준편차의 0.05배 이하인지 확인하지 못했다.
advice-rough-integral = 구간을 어림값으로 읽는다. 항을 줄이거나 범주를 합치면 적분하기 쉬운 사후분포가 된다.
doubt-rough-integral = 이 사후분포는 적분하기 어려워서 구간의 끝이 표시된 오차보다 더 벗어날 수 있다.

warning-bend = 데이터가 적합한 곡선에서 휘어져 벗어난다(p값 { $value }).
advice-bend = { $remedy ->
    [square] 휘어짐이 나타나는 입력의 제곱 항을 추가한다.
   *[none] poly(x, 2), log(x), 교호작용 같은 항을 --formula 옵션으로 추가한다.
}
doubt-bend = { doubt-lack-of-fit }

warning-excess-zeros = 값이 0인 행이 { $value }개인데 모델이 예상하는 수는 약 { $expected }개이다(p값 { $p }).
advice-excess-zeros = { $remedy ->
    [extra] --noise extra 옵션으로 행 사이의 변동을 더 허용한다. 애초에 사건이 일어날 수 없는 행이 있다면 --where 옵션으로 뺀다.
   *[none] 애초에 사건이 일어날 수 없는 행은 --where 옵션으로 빼거나, 사건이 있었는지 여부를 로지스틱 회귀로 분석한다.
}
doubt-excess-zeros = 값이 0인 행이 모델이 허용하는 것보다 많아서 횟수의 예측이 맞지 않고 구간도 지나치게 좁을 수 있다.

warning-influential-row = { $line }번째 줄이 적합을 좌우한다. 이 행을 빼면 추정값이 표준편차의 { $value }배만큼 움직인다.
advice-influential-row = 그 행의 입력과 결과를 확인한다. 맞는 값이라면 그 행을 넣은 결과와 뺀 결과를 함께 보고한다.
doubt-influential-row = 이 결과는 { $line }번째 줄에 달려 있다. 그 행을 빼면 추정값이 표준편차의 { $value }배만큼 움직인다.
