## A fault of the model: what was seen, what to do, and the doubt that stands with the answer.

advice-symptom = 위의 문제 때문에 나타난 현상일 수 있으므로 그 문제부터 고친다.
doubt-of-groups = { $text } (해당 그룹: { $groups })
warning-in-more-groups = 같은 경고가 나온 그룹이 { $count }개 더 있다.

warning-overdispersion = 데이터의 분산이 모델이 가정한 값의 { $value }배이다(p값 { $p }). 따라서 구간이 지나치게 좁다.
advice-overdispersion = { $remedy ->
    [extra] --noise extra 옵션으로 행마다 다른 값을 허용하거나, 행을 구분하는 조건을 모델에 넣는다.
   *[none] 행마다 달라지는 조건을 찾아 --group 옵션으로 나누어 분석한다.
}
doubt-overdispersion = 행 사이의 차이가 우연으로 보기에는 커서 여기의 구간은 모두 지나치게 좁다.

warning-noise-mismatch = 데이터의 표준편차가 고정한 σ의 { $value }배이다(p값 { $p }). 따라서 구간의 폭이 맞지 않는다.
advice-noise-mismatch = { $remedy ->
    [extra] 각 σ가 맞다면 행마다 참값도 다른 것이다. --noise extra 옵션으로 이를 반영한다.
    [normal] σ의 값과 단위를 확인하거나 σ를 데이터에서 추정한다.
   *[none] σ의 값과 단위를 확인한다.
}
doubt-noise-mismatch = 데이터의 산포가 주어진 σ와 달라 구간의 폭이 맞지 않는다.

warning-lack-of-fit = 잔차에 패턴이 남아 있다. 잔차 분산 가운데 더 유연한 곡선으로 설명되는 비율이 { $value }이다(p값 { $p }).
advice-lack-of-fit = { $remedy ->
    [degree] 더 높은 차수와 비교하거나 다른 기저를 써 본다.
    [square] 휘어짐이 나타나는 입력의 제곱 항을 추가한다.
   *[none] 잔차의 모양을 보고 poly(x, 2), log(x), 교호작용 같은 항을 --formula 옵션으로 추가한다.
}
doubt-lack-of-fit = 곡선이 데이터의 패턴을 놓치고 있어 예측이 어떤 곳에서는 높게, 어떤 곳에서는 낮게 나온다.

warning-outlier-alone = { $value ->
    [1] { $line }번째 줄이 나머지와 맞지 않는다. 값은 { $seen }인데 나머지 행으로 예측한 범위는 { $low }~{ $high }이다.
   *[other] { $lines }번째 줄이 나머지와 맞지 않는다. 가장 심한 { $line }번째 줄의 값은 { $seen }인데 나머지 행으로 예측한 범위는 { $low }~{ $high }이다.
}
warning-outlier = { warning-outlier-alone } 이상치 { $value }개를 빼면 중앙값이 다음과 같이 바뀐다. { $shifts }.
shift = { $name }: { $own } → { $other }
advice-outlier-alone = 원자료에 실수가 없는지 확인한다. 어느 행도 빼지 않았다. 틀린 값일 때에만 지우고, 그렇지 않으면 두 결과를 함께 보고한다.{ $remedy ->
    [heavy] {" "}--noise heavy 옵션을 쓰면 멀리 떨어진 행의 비중이 줄어든다.
   *[none] {""}
}
advice-outlier = { advice-outlier-alone }
doubt-outlier-alone = { $value ->
    [1] { $lines }번째 줄이 다른 행에서 멀리 떨어져 있다.
   *[other] { $value }개 행이 나머지에서 멀리 떨어져 있다.
}
doubt-outlier = { doubt-outlier-alone } { $effect ->
    [large] 결과가 그 영향을 받는다. 이런 행을 빼면 다음과 같이 바뀐다. { $shifts }.
   *[small] 추정값은 거의 달라지지 않지만 예측은 이런 값을 놓친다.
}

warning-lone-row = 다른 행의 입력이 모두 같아서 { $value }번째 줄 하나가 기울기를 정한다. 이 값이 맞는지는 어떤 점검으로도 알 수 없다.
advice-lone-row = 더 여러 입력값에서 측정한다.
doubt-lone-row = 기울기가 행 하나에 달려 있다.

warning-autocorrelation = 각 행이 바로 앞 행과 닮았다(자기상관 { $value }, p값 { $p }). 따라서 행의 수에 비해 정보가 적다.
advice-autocorrelation = { $remedy ->
    [mixed] 혼합효과 모형은 시간에 따라 이어지는 잡음을 추정하지 못한다. 그룹마다 추세나 그 휘어짐이 다르다면 그 항의 임의 기울기를 넣는다.
   *[other] 시계열이라면 --noise ar1 옵션으로 이를 반영한다. 다른 기준으로 정렬된 표라면 그 기준을 모델에 넣는다.
}
doubt-autocorrelation = 이웃한 행이 서로 독립이 아니어서 추정값은 이 구간이 나타내는 것보다 불확실하다.
warning-alternation = 큰 값과 작은 값이 행마다 번갈아 나온다(자기상관 { $value }, p값 { $p }).
advice-alternation = { advice-autocorrelation }
doubt-alternation = 이웃한 행이 서로 독립이 아니어서 구간의 폭이 맞지 않는다.

warning-unequal-noise = { $along ->
    [input] 입력이
   *[fitted] 적합값이
} { $half ->
    [upper] 큰
   *[lower] 작은
} 쪽 절반의 잔차가 나머지 절반의 { $value }배이다(p값 { $p }).
advice-unequal-noise = { $remedy ->
    [growing] --noise growing 옵션으로 잡음이 입력에 따라 커지도록 한다.
    [log] 잡음이 더 고른 로그값을 모델링한다.
    [series] 로그처럼 잡음을 고르게 하는 변환을 반응값에 적용한다.
   *[none] 행마다 상대적인 정밀도를 --precision 옵션으로 주거나 반응 변수를 변환한다.
}
doubt-unequal-noise = 잡음의 크기가 일정하지 않다. 추정값은 여전히 쓸 만하지만 구간은 어떤 곳에서는 지나치게 넓고 어떤 곳에서는 지나치게 좁다.

departure = { $departure ->
    [right] 큰 값 쪽 꼬리가 길다
    [left] 작은 값 쪽 꼬리가 길다
    [heavy] 멀리 떨어진 값이 너무 많다
    [flat] 분포가 더 평평하거나 여러 무리로 나뉜다
    [rising] 마모될 때처럼 늦은 시점에 끝나는 경우가 더 많다
    [falling] 일찍 끝나는 경우와 오래가는 경우가 모두 더 많다
   *[other] 퍼진 모양이 다르다
}
warning-shape-misfit = 데이터의 분포 모양이 모델과 다르다(p값 { $value }). { departure }. { $at } 이하인 비율이 데이터에서는 { $observed }, 모델에서는 { $predicted }이다.
advice-shape-misfit = { $remedy ->
    [shape] 형상 모수를 데이터에서 추정한다.
    [log-normal] 이 데이터에는 log-normal 모델이 맞는다.
    [normal] 이 데이터에는 normal 모델이 맞는다.
    [heavy] --noise heavy 옵션으로 멀리 떨어진 값을 허용한다.
    [log] 로그값의 잔차는 정규분포에 맞으므로 로그값을 모델링한다.
   *[none] 여러 종류의 행이 섞여 있는지 살펴보고 --group 옵션으로 나누어 분석한다.
}
doubt-shape-misfit = { $spoils ->
    [forecasts] 데이터가 정규분포를 따르지 않아 개별 값의 예측과 σ의 구간은 믿기 어렵다. 행이 충분히 많으므로 평균과 그 구간은 믿을 만하다.
   *[all] 데이터의 분포 모양이 모델과 달라 예측을 믿기 어렵고 구간도 맞지 않을 수 있다.
}
warning-noise-shape = 잔차가 정규분포를 따르지 않는다(p값 { $value }). { departure }.
advice-noise-shape = { advice-shape-misfit }
doubt-noise-shape = { $spoils ->
    [forecasts] 잡음이 정규분포를 따르지 않아 새 값과 σ의 구간은 믿기 어렵다. 행이 충분히 많으므로 가중치와 그 구간은 믿을 만하다.
   *[all] 잡음이 정규분포를 따르지 않아 새 값의 구간을 믿기 어렵고 다른 구간도 맞지 않을 수 있다.
}

warning-fractional-weights = ‘{ $value }’ 열에 소수가 있다. --weight 옵션은 행이 반복된 횟수를 뜻하므로 구간의 폭이 그 합에 따라 달라진다.
advice-fractional-weights = 가중 최소제곱을 원한다면 이 열을 --precision 옵션으로 준다.

## The data over the model

seen = 데이터
kaplan-meier = Kaplan–Meier
surviving = 더 오래가는 비율
caption-histogram = 데이터와, 같은 조건의 행에 대한 모델의 예측. 모델이 맞으면 둘의 모양이 같다.
caption-funnel = 각 행과, 같은 조건의 행에 대해 모델이 예측하는 { $level } 범위. 모델이 맞으면 범위를 벗어나는 행이 적다.
caption-survival = 각 값보다 오래가는 비율. 데이터만으로 그린 계단 위에 모델의 중앙값과 { $level } 띠를 겹쳤다. 모델이 맞으면 계단이 곡선을 따라간다.
describe-data = { $low }부터 { $high }까지의 축에 그린 { $rows }개 행과 모델의 예측.

## What became of each check

check-outlier = 이상치
check-lack-of-fit = 곡선의 형태
check-autocorrelation = 자기상관
check-overdispersion = 과산포
check-noise-mismatch = 주어진 σ
check-unequal-noise = 등분산성
check-shape-misfit = 분포의 모양
check-yes-no-response = 예/아니요 반응
check-count-response = 작은 횟수 반응
check-excess-zeros = 0의 과잉
check-influential-row = 적합을 좌우하는 행
check-clustered = 쓰지 않은 열에 따른 군집
check-confounded = 쓰지 않은 열에 따른 교란
checks-joined = { $others }, { $last }
checks-in-groups = 그룹 { $all }개 중 { $groups }개에서{" "}
checks-passed = { $scope }{ $checks } 점검을 통과했다.
checks-failed = { $scope }{ $checks } 점검을 통과하지 못했다.
checks-not-run = { $scope }{ $reason ->
    [no-rows] 요약값만 있어
    [too-few-rows] 행이나 서로 다른 값이 너무 적어
    [perfect-fit] 적합이 완벽하여
    [weights] 이런 가중치가 붙은 행에는 검정을 쓸 수 없어
    [sorted-by-response] 행이 반응값 순으로 정렬되어 있어
    [too-many-features] 모델의 특징이 너무 많아
    [serial-noise] 검정이 독립인 잡음을 가정하므로
   *[numerical] 이 값으로는 검정을 계산할 수 없어
} { $checks } 점검은 하지 않았다.
checks-of-some-rows = 점검에는 전체 행 가운데 일부만 사용했다.
