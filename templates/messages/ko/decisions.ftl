## Limits and point hypotheses

answer-below = { $name }의 참값이 { $limit }보다 작을 확률은 { $probability }이다.
column-below = P(< 기준값)
warning-sensitive-below = { $other }에서는 { $name }의 참값이 { $limit }보다 작을 확률이 { $own } 대신 { $value }이다.
advice-sensitive-below = 두 값을 함께 보고하거나, 결정하기 전에 데이터를 더 모은다.
answer-t-test-for = 데이터는 ‘{ $name } = { $value }’ 가설을 차이가 있다는 가설보다 { $factor }배 더 지지한다(기본 t 검정: 효과 크기는 척도가 √2/2인 Cauchy 분포).
answer-t-test-against = 데이터는 ‘{ $name } = { $value }’ 가설보다 차이가 있다는 가설을 { $factor }배 더 지지한다(기본 t 검정: 효과 크기는 척도가 √2/2인 Cauchy 분포).

## Which group is the best

highest = { $name } 값이 가장 높은
lowest = { $name } 값이 가장 낮은
highest-median_life = 중앙 수명이 가장 긴
lowest-median_life = 중앙 수명이 가장 짧은
answer-best-clear = 그룹 { $groups }개 가운데 { $title } 것은 { $probability }의 확률로 { $first }이다.
answer-best-likely = 그룹 { $groups }개 가운데 { $title } 것은 { $first }일 가능성이 크다. 그 확률은 { $probability }이고, 그다음인 { $second } 쪽은 { $next }이다.
answer-best-open = 이 데이터로는 그룹 { $groups }개 가운데 { $title } 것을 가릴 수 없다. 확률은 { $first } 쪽이 { $probability }, { $second } 쪽이 { $next }이다.
answer-loss = { $title } 그룹으로 { $first } 쪽을 고른다면 기대손실은 { $loss }이다.
answer-comparison-close = 이 데이터로는 어느 쪽의 { $name } 값이 높은지 가릴 수 없다. { $higher } 쪽이 { $lower } 쪽보다 높을 확률은 { $probability }이고, 차이는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
column-group = 그룹
column-best = 1위일 확률
column-loss = 기대손실
caption-standings = 각 그룹이 { $title } 그룹일 확률이다.
caption-standings-loss = 기대손실은 1위와의 차이의 평균이며, 그 그룹이 1위인 경우는 0으로 친다.
caption-standings-rest = 나머지 그룹 { $groups }개는 생략했다. 그 확률의 합은 { $probability }이다.

## Against a control

answer-lift = 대조군({ $control })과 비교한 { $group } 쪽 { $name }의 변화는 약 { $estimate }이고({ $level } 신용구간 { $low } ~ { $high }), 대조군보다 높을 확률은 { $probability }이다.
answer-lifts = { $level } 신용구간으로 보면 나머지 그룹 { $groups }개 가운데 { $name } 값이 대조군({ $control })보다 높은 것은 { $above }개, 낮은 것은 { $below }개이다.

## Whether groups differ at all

answer-same-for = 데이터는 ‘모든 그룹이 같다’는 가설을 ‘그룹마다 사전분포에서 따로 나왔다’는 가설보다 { $factor }배 더 지지한다. 작은 차이까지 없다는 뜻은 아니며, 사전분포를 좁히면 이 값도 달라진다.
answer-same-against = 그룹 사이에 차이가 있는 것으로 보인다. 데이터는 ‘그룹마다 사전분포에서 따로 나왔다’는 가설을 ‘모두 같다’는 가설보다 { $factor }배 더 지지한다.
answer-same-open = ‘모든 그룹이 정확히 같다’는 가설과 ‘그룹마다 사전분포에서 따로 나왔다’는 가설 가운데 데이터는 { $side ->
        [first] 앞의
       *[second] 뒤의
    } 가설을 더 지지하지만, 베이즈 인자는 { $factor }에 그친다. 이 값은 사전분포의 폭에 따라 달라진다.
answer-largest-difference = 그룹 간 차이가 가장 큰 것은 { $name }이다. { $comparison }
caption-comparisons-rest = { $group } 쪽이 들어간 쌍의 { $name } 값만 실었다. 전체 비교 { $all }건은 JSON 결과에 있다.

## --equals with groups

answer-t-test-alone-for = 다른 그룹과 비교하지 않고 이 그룹만 검정하면, 데이터는 ‘{ $name } = { $value }’ 가설을 ‘{ $name } ≠ { $value }’ 가설보다 { $factor }배 더 지지한다(기본 일표본 t 검정).
answer-t-test-alone-against = 다른 그룹과 비교하지 않고 이 그룹만 검정하면, 데이터는 ‘{ $name } ≠ { $value }’ 가설을 ‘{ $name } = { $value }’ 가설보다 { $factor }배 더 지지한다(기본 일표본 t 검정).
warning-tested-alone = --equals 옵션은 각 그룹을 따로따로 주어진 값({ $value })과 비교한다. 그룹끼리 서로 다른지는 이것으로 알 수 없다.
advice-tested-alone = { $remedy ->
    [two-sample] 그룹 간 차이를 보려면 --equals difference=0 옵션으로 기본 이표본 t 검정을 한다.
   *[none] 그룹 간 차이는 그룹 비교 결과에서 확인한다.
}
answer-two-sample-open = 이 데이터로는 { $name }의 차이({ $first } − { $second })가 { $value }인지 가리기 어렵다. ‘{ $favoured ->
    [equal] 그렇다
   *[other] 아니다
}’는 쪽을 { $factor }배 더 지지할 뿐이다(기본 이표본 t 검정: σ는 공통이고, 효과 크기는 척도가 √2/2인 Cauchy 분포).
answer-two-sample-for = 데이터는 { $name }의 차이({ $first } − { $second })가 정확히 { $value }에 해당한다는 가설을 그렇지 않다는 가설보다 { $factor }배 더 지지한다(기본 이표본 t 검정: σ는 공통이고, 효과 크기는 척도가 √2/2인 Cauchy 분포).
answer-two-sample-against = 데이터는 { $name }의 차이({ $first } − { $second })가 정확히 { $value }에 해당한다는 가설보다 그렇지 않다는 가설을 { $factor }배 더 지지한다(기본 이표본 t 검정: σ는 공통이고, 효과 크기는 척도가 √2/2인 Cauchy 분포).

## What was asked of many groups

claim-above = { $name }의 참값이 { $limit }보다 클 확률
claim-below = { $name }의 참값이 { $limit }보다 작을 확률
claim-survives = 새 개체의 수명이 { $limit }보다 길 확률
claim-exceeds = { $horizon } ‘{ $name }’ 값이 { $limit }보다 클 확률
answer-chances = { $claim }은 { $lowest } 쪽이 { $low }로 가장 낮고 { $highest } 쪽이 { $high }로 가장 높다. 그룹 { $groups }개 가운데 이 확률이 { $sure }보다 큰 것은 { $likely }개, { $unsure }보다 작은 것은 { $unlikely }개이다.
answer-forecasts = { $horizon } ‘{ $name }’ 예측값의 중앙값은 { $low }({ $lowest })에서 { $high }({ $highest })까지이다.
answer-each-tested = 그룹 { $groups }개를 각각 따로 검정했다. 데이터가 ‘{ $name } = { $value }’ 가설을 { $factor }배 넘게 지지하는 그룹은 { $favoured }개, 그 대립가설을 그만큼 지지하는 그룹은 { $disfavoured }개이다.
