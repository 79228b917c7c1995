## Mixed models

model-mixed = 혼합효과 모형
varying-slope = { $input }의 기울기
spread-between = ‘{ $factor }’ 그룹 간 표준편차
spread-of = ‘{ $factor }’ 그룹 간 { $of } 표준편차
spread-correlation = ‘{ $factor }’ 그룹에서 { $first } 및 { $second } 사이 상관계수
answer-groups = ‘{ $factor }’ 값에 따라 행은 그룹 { $groups }개로 나뉘고, 한 그룹의 행은 { $fewest }개에서 { $most }개까지이다.
answer-groups-even = ‘{ $factor }’ 값에 따라 행은 { $most }개씩 그룹 { $groups }개로 나뉜다.
answer-groups-allowed = 구간은 같은 그룹의 행들이 공유하는 부분을 반영한다.
answer-share-between = 분산의 약 { $estimate }는 그룹 사이의 차이이고, 나머지는 그룹 안의 차이이다({ $level } 신용구간 { $low } ~ { $high }).
answer-share-left = 입력으로 설명되지 않는 분산의 약 { $estimate }는 그룹 사이의 차이이고, 나머지는 그룹 안의 차이이다({ $level } 신용구간 { $low } ~ { $high }).
answer-new-unit = 새 { $unit ->
    [study] 연구
    [row] 행
   *[group] 그룹
}에서 { $name }의 참값은 { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-integral-error = 이 값들은 수치 적분으로 구했으며, 오차는 사후 표준편차의 약 { $error }배 이내이다.
answer-integral-doubt = 다만 사후분포의 봉우리가 둘이어서 구간의 끝이 크게 어긋날 수 있다. 임의 기울기의 입력을 (I(year - 2000) | g)처럼 중심화하면 도움이 된다.
answer-group-coverage = 이 적합에서 모의로 만든 데이터 { $sets }벌에서 { $name }의 { $level } 구간이 참값을 포함한 비율은 { $mixed }이다. 그룹을 무시하면 그 비율은 { $independent }이다.
column-mixed = 혼합효과 모형
column-independent = 그룹 무시
caption-group-coverage = { $level } 구간이 가중치의 참값을 포함한 비율. 모의 데이터 { $sets }벌은 입력을 그대로 두고 그룹과 잡음을 새로 뽑아 만들었으며, 이 적합의 중앙값을 참값으로 삼았다.
caption-group-lines-all = ‘{ $factor }’ 그룹 { $all }개 전부.
caption-group-lines-some = ‘{ $factor }’ 그룹 { $all }개 가운데 { $shown }개를 임의효과가 낮은 것부터 차례로 보였다.
caption-group-lines-slopes = 부분 풀링한 선은 그 그룹의 행만으로 그은 선과 모집단의 선을 절충한 것이다. 그룹의 행이 알려 주는 것이 적을수록 모집단을 더 따른다.
caption-group-lines-heights = 그룹들은 기울기가 같고 높이만 다르다. 부분 풀링한 선은 그 그룹의 행만으로 정한 높이와 모집단의 선 사이에 놓인다.
caption-group-effects = 각 그룹이 모집단에서 벗어난 정도(임의효과)와 { $level } 구간. 구간에는 모집단 자체의 위치에 대한 불확실성도 들어 있다.
caption-group-effects-some = 그룹이 더 많은 요인은 가장 높은 것부터 가장 낮은 것까지 { $shown }개를 고르게 골라 보였다.
axis-group-effect = { $of }: 모집단과의 차이
caption-fit-mixed = 적합 결과({ $size }). 각 입력에서 { $level }의 확률로 안쪽 띠는 모든 그룹의 평균을, 바깥쪽 띠는 새 그룹의 새 관측값을 포함한다.
caption-residuals-mixed = 각 행이 속한 그룹의 효과까지 뺀 잔차. 0 주위에 고르게 흩어져야 한다. 휘거나 깔때기 모양이면 모델이 놓친 것이 있다.

## Extra noise

model-meta-analysis = 메타분석
model-gamma-poisson-extra = 행마다 발생률이 다른 횟수
model-beta-binomial-extra = 행마다 비율이 다른 성공 횟수
model-normal-normal-extra = 행마다 참값이 다른 측정값
parameter-sd = 행 간 표준편차
parameter-rows_shape = 행별 발생률의 형상 모수 k
parameter-rows_strength = 행별 비율의 강도 κ
answer-over-rows = 행 전체에 걸쳐 평균한 { $name }의 추정값은 약 { $estimate }이고, 참값은 { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
caption-prior-undrawn = 사전분포는 그리지 않았다.
answer-share-studies = 적합 주위 분산의 약 { $estimate }는 행들의 참값이 실제로 달라서 생기고, 나머지는 알려진 오차에서 생긴다({ $level } 신용구간 { $low } ~ { $high }).
answer-own-scale = { $y } 값으로 되돌리면 약 { $estimate }이다({ $low } ~ { $high }).
note-noise-excluded = 새 행의 구간은 그 참값에 대한 것이며, 그 행 자체의 오차(“{ $column }”)는 포함하지 않는다.
forest-row = { $number }행
forest-mean = 평균
forest-new = 새 연구
caption-forest = 연구 { $studies }개와, 각 연구의 자체 데이터만으로 얻은 { $level } 구간. 마름모는 다른 연구까지 고려해 추정한 그 연구의 참값이다.
caption-forest-overall = 그 아래는 전체 연구의 평균과, 새 연구의 참값이 놓일 범위이다.

## Marginal means

mean-of = 평균 { $y }
median-of = 중앙 { $y }
answer-times = { $y } 값으로는 약 { $estimate }배이다({ $low } ~ { $high }).
means-averaged = 각 평균은 { $inputs }의 수준마다 같은 비중을 두고 구했다.
means-held = 다음 입력은 평균값에 고정했다: { $inputs }.
column-estimate = 추정값
column-highest = 가장 높을 확률
column-lowest = 가장 낮을 확률
caption-means = ‘{ $factor }’ 수준별 { $y }의 주변평균과 { $level } 구간.
caption-means-transformed = ‘{ $factor }’ 수준별 { $modelled }의 주변평균을 { $y } 값으로 되돌린 것과 { $level } 구간.
caption-means-overlap = 구간이 겹쳐도 두 평균은 뚜렷이 다를 수 있으므로 차이도 함께 보아야 한다.
caption-means-some = 수준 { $all }개 가운데 가장 좋은 { $shown }개만 보였다.
caption-means-draws = 확률은 사후분포에서 독립으로 뽑은 표본 { $draws }개에서 센 것이다.
caption-contrasts = { $y } 주변평균의 쌍별 비교. 차이는 첫째에서 둘째를 뺀 값이다.
caption-contrasts-ratio = 비는 { $y } 값으로 따져 첫째를 둘째로 나눈 값이다.
caption-contrasts-some = 전체 { $all }쌍 가운데 { $shown }쌍만 보였다. JSON 결과에는 모두 들어 있다.

## Chosen rows, quantiles and shares

answer-where = 조건({ $condition })에 맞는 { $kept }개 행을 쓰고 { $left_out }개 행은 뺐다.
quantile-of-values = 하위 { $share } 분위수
quantile-of-lives = 전체의 { $share }에서 사건이 일어나는 시간
share-of-values = 값이 { $limit }보다 큰 관측의 비율
share-of-lives = { $limit } 넘게 지속되는 비율
