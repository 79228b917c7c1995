## Pooling

model-pooled = 한 모집단에서 나온 그룹들
prior-population = 모집단
prior-pooled = { $prior }에서 출발해 그룹들의 데이터로 평균과 퍼짐을 추정한 공통 모집단
parameter-population_mean = 모집단 평균
parameter-population_strength = 모집단 강도 κ
parameter-population_shape = 모집단 형상 모수
parameter-population_sd = 그룹 간 표준편차
parameter-population_sigma = 잡음 표준편차 σ
the-population = 모집단
new-group = 새 그룹
pooled = 부분 풀링
unpooled = 자체 데이터만
no-pull = 풀링 없음
column-shrinkage = 수축
answer-new-group = 같은 모집단에서 나온 새 { $unit ->
    [row] 행
   *[group] 그룹
}의 { $name } 값은 { $level } 확률로 { $low }~{ $high } 사이에 있다.
answer-of-new-group = 새 { $unit ->
    [row] 행
   *[group] 그룹
}의 경우: { $text }
answer-pull = { $groups }개 { $unit ->
    [row] 행
   *[group] 그룹
}의 추정값은 모집단 평균 쪽으로 수축한다. 수축 비율은 정보가 가장 많은 쪽이 { $least }, 가장 적은 쪽이 { $most }이다.
answer-pull-even = { $groups }개 { $unit ->
    [row] 행
   *[group] 그룹
}의 추정값은 모두 모집단 평균 쪽으로 { $least }만큼 수축한다.
caption-pooled-rows = 각 그룹의 자체 데이터만으로 얻은 추정값과, 부분 풀링한 중앙값 및 { $level } 구간.
caption-pooled-points = 각 그룹의 자체 데이터만으로 얻은 추정값(가로)과 부분 풀링한 중앙값(세로). 데이터가 적은 그룹일수록 기울어진 선에서 수평선 쪽으로 끌려간다.
caption-population = 그룹들이 나온 모집단. { $second ->
    [strength] 강도 κ는 모집단이 각 그룹에 몇 번의 시행만큼의 정보를 주는지를 나타낸다.
    [shape] 형상 모수가 클수록 그룹들이 서로 비슷하다. 그룹 간 표준편차는 평균을 형상 모수의 제곱근으로 나눈 값이다.
   *[sd] 그룹 간 표준편차는 잡음을 뺀 참평균들의 표준편차이다.
} 줄표는 평균이나 표준편차가 존재하지 않음을 뜻한다.
caption-hyperparameters = 새 그룹이 놓일 위치와, 모집단의 평균 및 퍼짐에 대한 사후분포. 음영은 { $level } 구간이다.
caption-parameters-shrinkage = ‘수축’은 그룹의 추정값에서 모집단이 차지하는 비중이다.
caption-spread = 그룹 간 표준편차를 안다고 할 때 각 그룹의 중앙값과 { $level } 구간. 0에서는 모든 그룹이 하나가 되고, 오른쪽 끝에서는 각자의 데이터만 따른다.
readout-spread = 추정값은 { $low }에서 { $high }까지이다.
answer-pool-coverage = 모의 데이터셋 { $sets }개에서 { $level } 구간이 참평균을 담은 비율은 { $full }이고, empirical Bayes에서는 { $empirical }이다.

warning-small-groups = 이 { $value }개 그룹의 차이는 상당 부분 우연만으로 설명된다. 따라서 가장 높은 값과 가장 낮은 값은 과장되었을 가능성이 크다.
advice-small-groups = --pool 옵션으로 그룹끼리 정보를 나누게 한다.
doubt-small-groups = 각 그룹을 따로 판단했으므로 작은 그룹이 운으로 앞설 수 있다. 부분 풀링이 더 안전하다.

## Lifetimes and unknown shapes

model-gamma-weibull-shape = Weibull 수명
model-gamma-gamma-shape = Gamma 데이터
prior-log-flat = ln 형상 모수와 ln 척도에 대해 평평한 분포
parameter-mean_life = 평균 수명
parameter-median_life = 중앙 수명
parameter-median = 중앙값
formula-given-shape = 형상 모수가 주어졌을 때
answer-hazard-rises = 사건이 일어날 위험은 시간이 갈수록 커진다(확률 { $rises }).
answer-hazard-falls = 사건이 일어날 위험은 시간이 갈수록 작아진다(확률 { $falls }).
answer-hazard-open = 사건이 일어날 위험이 시간이 갈수록 커지는지(확률 { $rises }) 작아지는지(확률 { $falls })는 데이터로 가릴 수 없다.
answer-survives = 새 개체의 수명이 { $limit }보다 길 확률은 { $probability }이다.
answer-exceeds = { $horizon } ‘{ $name }’ 값이 { $limit }보다 클 확률은 { $probability }이다.
column-point = 주어진 값의 ln Bayes factor
caption-group-answers = 각 그룹에 대한 답. 예측 대상은 ‘{ $name }’ 값이다(--next { $next }).

## Lifetimes of which none has ended

prior-flat-rate = 발생률에 대해 평평한 분포
answer-no-events = 아직 사건이 한 건도 없으므로 점추정값은 없고 한쪽 한계만 구할 수 있다.
answer-bound-above = { $name }의 참값은 { $level }의 확률로 { $bound }보다 크다.
answer-bound-below = { $name }의 참값은 { $level }의 확률로 { $bound }보다 작다.
answer-comparison-bound = { $higher } 쪽의 { $name } 값이 { $lower } 쪽보다 높을 확률은 { $probability }이다. 사건이 없는 그룹이 있어 차이의 크기는 알 수 없다.
warning-no-events = 모든 관측이 중도절단되어 기본 사전분포로는 사후분포가 나오지 않으므로, 발생률에 대해 평평한 사전분포를 대신 썼다. 이렇게 구한 한계는 고전적인 신뢰한계와 같고, 그 밖의 확률은 수명을 짧게 보는 쪽으로 치우친다.
advice-no-events = 추정값이 필요하면 사건이 일어날 때까지 관찰하거나 --prior 옵션으로 적분 가능한 사전분포를 준다.
lower-bound = 하한
caption-parameters-bound = 사건이 없는 경우에는 발생률에 대해 평평한 사전분포를 쓰며, 구간은 단측이고 점추정값은 없다.
caption-peers-bound = 사건이 없는 그룹은 하한만 알 수 있다.
caption-survival-bound = 각 값보다 오래가는 비율은 { $level }의 확률로 선보다 위에 있다. 데이터에서는 아직 사건이 없었다.
