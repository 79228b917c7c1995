## A repair: what was wrong, and what was done about it. These open the answer.

repair-autocorrelation = 각 행이 시간상 바로 앞 행과 닮아서 행의 수에 비해 정보가 적다. 그래서 이 답은 잡음이 다음 시점으로 이어지는 모델로 구했다.
repair-alternation = 큰 값과 작은 값이 시간에 따라 번갈아 나와서 행들이 서로 독립이 아니다. 그래서 이 답은 잡음이 다음 시점으로 이어지는 모델로 구했다.
repair-unequal-noise = 입력이 커질수록 곡선 둘레의 산포도 커진다. 그래서 이 답은 잡음이 입력에 따라 커지는 모델로 구했다.
repair-overdispersion = 행 사이의 차이가 우연만으로 생기는 것보다 크다. 그래서 이 답은 행마다 다른 값을 허용하는 모델로 구했다.
repair-noise-mismatch = 행 사이의 차이가 주어진 오차로 설명되는 것보다 크다. 그래서 이 답은 행마다 참값도 다를 수 있는 모델로 구했다.
repair-small-groups = 이 { $value }개 그룹의 차이는 상당 부분 우연만으로 설명된다. 그래서 이 답은 그룹끼리 정보를 나누는 부분 풀링으로 구했다.
repair-yes-no-response = { $y } 값은 0 아니면 1인데 직선은 그 범위를 벗어날 수 있다. 그래서 이 답은 곡선이 확률이 되는 로지스틱 회귀로 구했다.
repair-clustered = { $sizes ->
    [even] { $rows }개 행은 { $column } 값 { $groups }가지에 { $size }행씩 속하고, 값이 같은 행끼리 서로 닮았다.
    [uneven] { $rows }개 행은 { $column } 값 { $groups }가지로 나뉘고, 값이 같은 행끼리 서로 닮았다.
   *[untold] { $column } 값이 같은 행끼리 서로 닮았다.
} 그래서 이 답은 그 값마다 { $differ ->
    [slopes] 수준과 기울기를
   *[levels] 수준을
} 따로 두는 모델로 구했다.
advice-repaired = 이는 처음 지정한 모델의 문제이고, 답에는 이미 반영되어 있다. 아래 명령은 답에 쓴 모델을 직접 지정하며, --as-stated 옵션을 주면 처음 모델의 답이 나온다.
advice-dropped = 그 모델로는 답할 수 없어 명령에서 뺀 옵션: { $options }.

as-stated = 처음 모델
repaired = 고친 모델
prediction-at = { $inputs }에서의 예측
inversion-of = { $reading }에 해당하는 입력
caption-as-stated = 문제를 그대로 두었다면 치렀을 대가. 처음 지정한 모델과 고친 모델의 중앙값과 구간을 나란히 놓았다. 고친 모델의 값을 쓴다.
caption-repair = 처음 모델의 답과 고친 모델의 답, 그리고 각각의 { $level } 구간. 처음 모델은 점검을 통과하지 못했으므로 고친 모델의 답을 쓴다.
describe-repair = { $name }: 고친 모델의 구간 폭은 처음 모델의 { $times }배이다.

## A remedy that changes the question, whose result stands beside the answer

answer-alternative = { $remedy ->
    [adjusted] { $column } 값이 같은 행끼리 비교한 결과는 다음과 같다.
    [log] 로그값을 모델링한 결과는 다음과 같다.
    [poisson] Poisson 회귀의 결과는 다음과 같다.
   *[bend] 곡선이 휘어질 수 있게 한 결과는 다음과 같다.
}
answer-as-asked = 아래는 처음 요청한 모델의 답이다.
answer-averaged = 효과, 예측, 역추정은 여러 모델에 걸쳐 평균한 것이어서 어느 모델이 맞는지에 대한 불확실성도 담고 있다.

## The response

warning-yes-no-response = 반응값은 0 아니면 1인데 잡음을 정규분포로 가정했다. 데이터 범위에서 직선의 값은 { $value }~{ $high }이다.
advice-yes-no-response = { $remedy ->
    [logistic] 곡선이 확률이 되는 로지스틱 회귀를 쓴다.
   *[none] 이런 데이터에는 로지스틱 회귀가 알맞지만, 항이 하나의 조합으로 정해져 있고 임의효과가 없어야 한다.
}
doubt-yes-no-response = 반응이 예/아니요여서 직선은 있을 수 없는 확률을 예측할 수 있고, 새 행에 대한 구간은 의미가 없다.

warning-count-response = 반응값은 횟수인데 모델은 행 가운데 { $value } 정도가 음수일 것으로 본다.
advice-count-response = 발생률을 비교하는 Poisson 회귀를 쓴다. 행마다 관측 시간이나 인구가 다르면 그 열을 --exposure 옵션으로 준다.
doubt-count-response = 반응값이 횟수여서 이 모델은 있을 수 없는 값을 예측하고, 구간의 폭도 맞지 않는다.

## Columns that the model does not use

warning-clustered = { $column } 값이 같은 행끼리 서로 { $differ ->
    [slopes] 닮았고 기울기도 값마다 다르다
   *[levels] 닮았다
}(p값 { $p }). 잔차 분산 가운데 그 값들 사이의 차이가 차지하는 비율은 { $value }이다.
advice-clustered = { $remedy ->
    [groups] { $column } 열의 임의효과를 넣어 이를 반영한다.
   *[none] { $column } 열을 요인으로 모델에 넣거나, 값이 같은 행을 한 행으로 합친다.
}
doubt-clustered = { $column } 값이 같은 행들이 서로 독립이 아니어서 구간의 폭이 맞지 않는다.

warning-confounded = { $column } 값이 같은 행끼리 보면 { $name }의 효과가 전체 행에서와 반대 방향이다(p값 { $value }).
advice-confounded = { $column } 열이 비교 대상의 결과로 정해지는 것이 아니라면, 그 값이 같은 행끼리 비교한 결과를 쓴다.
doubt-confounded = 이 결과는 방향이 거꾸로일 수 있다. { $column } 값이 같은 행끼리 보면 { $name }의 효과가 반대 방향이다.
warning-confounded-groups = { $column } 값이 같은 행끼리 보면 { $name } 그룹과의 비교가 합계에서와 반대 방향이다(p값 { $value }).
advice-confounded-groups = { advice-confounded }
doubt-confounded-groups = 이 비교는 방향이 거꾸로일 수 있다. 그룹마다 { $column } 값의 구성이 다르고, 그 값이 같은 행끼리 보면 순서가 뒤바뀐다.

## A saved fit

warning-saved-doubt = 이 행들은 저장할 때 { $value } 점검을 통과하지 못했다.
advice-saved-doubt = 저장된 적합에는 행이 없어 모델을 고칠 수 없다. 원래 표를 직접 분석한다.
doubt-saved-doubt = 이 행들은 저장할 때 { $value } 점검을 통과하지 못했다. 이 답에는 그 문제가 반영되어 있지 않다.
