## Each warning says what was seen, and its advice says what to do.

warning-skipped-rows = { $file }에서 빈칸이나 NA가 있는 행 { $value }개를 건너뛰었다(처음 나온 곳: { $line }번째 줄).
advice-skipped-rows = 값이 빠진 데 이유가 있다면 결과가 치우칠 수 있다.

warning-prior-dominates = 데이터의 가중치가 { $value }에 그쳐 결과가 대부분 사전분포로 정해진다.
advice-prior-dominates = 사전분포가 그만큼 믿을 만한지 확인하거나 데이터를 더 모은다.

warning-prior-conflict = 사전분포에 비추어 보면 매우 나오기 어려운 데이터이다(p값 { $value }). 사후분포는 사전분포와도 데이터와도 맞지 않는 절충이 된다.
advice-prior-conflict = 사전분포와 데이터의 단위를 확인하고, 근거가 약한 사전분포라면 더 넓게 잡는다.

warning-sensitive-estimate = { $other }에서는 { $name }의 중앙값이 { $own } 대신 { $value }이다.
advice-sensitive-estimate = 두 사전분포의 결과를 함께 보고한다.

warning-sensitive-limit = { $other }에서는 { $name }의 참값이 { $limit }보다 클 확률이 { $own } 대신 { $value }이다.
advice-sensitive-limit = 두 값을 함께 보고하거나, 결정하기 전에 데이터를 더 모은다.

warning-sensitive-comparison = { $other }에서는 { $first } 쪽이 { $second } 쪽보다 높을 확률이 { $own } 대신 { $value }이다.
advice-sensitive-comparison = 두 값을 함께 보고하거나, 결정하기 전에 데이터를 더 모은다.

warning-sensitive-wider = 사전분포를 { $factor }배 넓히면 확률이 가장 높은 차수가 { $own } 대신 { $value }이다.
advice-sensitive-wider = 두 차수를 모두 후보로 두고, 어느 쪽을 써도 결론이 같은지 확인한다.

warning-sensitive-narrower = 사전분포의 폭을 { $factor }분의 1로 좁히면 확률이 가장 높은 차수가 { $own } 대신 { $value }이다.
advice-sensitive-narrower = 두 차수를 모두 후보로 두고, 어느 쪽을 써도 결론이 같은지 확인한다.

warning-outside = { $value ->
    [1] 입력값({ $x })이 데이터의 범위 밖에 있다.
   *[other] 입력 { $value }개가 데이터의 범위 밖에 있다(첫 번째: { $x }).
}
advice-outside = 이 예측 구간은 범위 밖에서도 모델이 성립한다고 가정한 것이며, 이를 뒷받침하는 데이터는 없다. 결과를 쓰기 전에 그 범위에서 직접 측정한다.

warning-in-gap = { $value ->
    [1] 입력값({ $x })이 데이터의 빈 구간에 있다.
   *[other] 입력 { $value }개가 데이터의 빈 구간에 있다(첫 번째: { $x }).
}
advice-in-gap = 빈 구간의 곡선은 모델의 형태에 기대어 정한 것이다. 결과를 쓰기 전에 빈 구간에서 직접 측정한다.

warning-perfect-fit = 곡선이 모든 점을 지나므로(RMSE { $value }) σ와 구간은 반올림 오차만 반영한다.
advice-perfect-fit = y가 실제로 측정한 값인지 확인하거나, --known sigma=VALUE 옵션으로 관측 잡음을 지정한다.

warning-no-signal = α를 키울수록 evidence가 계속 커진다({ $value }에서 멈춤). 특징으로 설명되는 부분이 잡음과 구별되지 않는다는 뜻이다.
advice-no-signal = 가중치가 0에 묶여 그 구간은 의미가 없다. 대신 기본 사전분포를 쓴다.

warning-highest-degree = 비교한 것 가운데 가장 높은 차수({ $value })가 선택되었다.
advice-highest-degree = 더 높은 차수가 나을 수 있으므로 범위를 넓혀 본다.

doubt-similar-labels = 서로 다른 범주로 읽은 두 값(‘{ $value }’, ‘{ $other }’)이 실제로는 하나일 수 있다.

warning-numbered-labels = { $value } 열에는 정수 { $count }가지가 되풀이되는데, 이를 양으로 보고 기울기 하나로 적합했다.
advice-numbered-labels = 숫자가 이름표일 뿐이라면 요인으로 바꾸어 번호마다 수준을 따로 둔다.
doubt-numbered-labels = { $value } 열을 양으로 보았는데, 그 숫자는 이름표일 뿐일 수 있다.

answer-not-fitted = 이 행들은 저장했지만, 이것만으로는 답을 낼 수 없다.
warning-not-fitted = 이 행들을 적합하지 못했다: { $cause }.
advice-not-fitted = 저장한 적합을 다른 행들과 합쳐서 이어 간다.
