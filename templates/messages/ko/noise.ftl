## Noise models and the hierarchical prior

parameter-rho = 자기상관 ρ
parameter-noise_ratio = 잡음비 r
parameter-tau = 가중치의 크기 τ
prior-hierarchical = 계층 사전분포
prior-flat-intercept = 절편만 평평하게 둔 사전분포
layout-flat-intercept = 절편은 평평한 사전분포
layout-standardized = 표준화한 특징에 적용
method-hierarchical = 계층 사전분포

answer-sigma-growing = { $column } = 0에서 관측 잡음의 표준편차는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-noise-ratio = { $column } = { $far }에서는 잡음이 약 { $estimate }배로 커진다({ $low } ~ { $high }).
answer-rho = 이웃한 행의 잡음 사이의 자기상관은 약 { $estimate }이며({ $level } 신용구간 { $low } ~ { $high }), 모든 구간에 이를 반영했다.
answer-sigma-ar1 = 단계마다 새로 더해지는 잡음의 표준편차는 약 { $estimate }이다({ $low } ~ { $high }).
answer-sigma-precision = { $column } = 1인 행에서 관측 잡음의 표준편차는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-curve = { $inputs }에서 { $y }의 평균은 약 { $estimate }이고, { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-any-row = 마지막 행에서 충분히 멀어지면 { $y } 값은 약 { $estimate }이고, { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-forecast = { $step }행 뒤의 { $y } 예측값은 약 { $estimate }이고, { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-forecast-at = { $step }행 뒤({ $inputs })의 { $y } 예측값은 약 { $estimate }이고, { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
note-noise-interpolated = 새 관측의 잡음은 이웃한 행의 “{ $column }” 값으로 보간했고, 데이터 구간 밖에서는 끝 값을 그대로 썼다.
note-noise-unknown = 새 관측의 “{ $column }” 값을 알 수 없으므로 구간은 곡선에 대한 것이며 관측 잡음을 포함하지 않는다.

forecast = 예측
row-order = 행
scaled-residual = 조정한 잔차
column-step = 몇 단계 뒤
formula-weights = 사전분포
formula-averaged = 사후분포
caption-curve = { $y }의 곡선과 그 { $level } 신용구간.
caption-forecasts = 각 예측은 마지막 행의 잔차에서 출발한다.
caption-fit-curve = { $size } 모델의 적합 결과. 띠는 각 입력에서 곡선을 { $level }의 확률로 담는다.
caption-series = 시간 순서대로 그린 데이터. 띠는 장기 평균을 { $level }의 확률로 담는다.
caption-residuals-scaled = 잔차를 그 행의 상대적인 잡음 크기로 나누었으므로 0 주위에 고르게 흩어져야 한다. 휘거나 깔때기 모양이면 모델이 놓친 것이 있다.
caption-residuals-ar1 = 잡음에 자기상관이 있으므로 잔차가 한동안 한쪽에 머무는 것은 자연스럽다. 깔때기 모양은 그렇지 않다.

warning-sensitive-intercept = 사전분포가 절편을 0 쪽으로 끌어당겨 곡선이 기울어진다. { $name } 값이 여기서는 { $own }이지만 { $other }에서는 { $value }이다.
advice-sensitive-intercept = 입력이 0일 때 곡선도 0 근처라고 볼 근거가 없다면 --flat-intercept 또는 --standardized 옵션을 더한다.

## Which terms matter

answer-terms-clear = 모델에 들어가는 것이 분명한 항은 { $terms }이다.
answer-terms-likely = 모델에 들어갈 확률이 절반을 넘는 항은 { $terms }이다.
answer-terms-none = 모델에 들어갈 확률이 절반을 넘는 항은 없다.
answer-subset = 부분집합 { $subsets }개 가운데 가장 유력한 것의 확률은 { $probability }이다. 모수 표는 그 부분집합만의 것으로, 어떤 항이 들어가는지에 대한 불확실성은 반영하지 않는다.
no-terms = 항 없음
column-term = 항
column-terms = 항
column-inclusion = 포함 확률
caption-terms = 각 항이 모델에 들어갈 확률. 모든 부분집합에 같은 사전 확률을 주었다. 비슷한 정보를 담은 항끼리는 확률을 나누어 가지므로 각각은 약해 보일 수 있다.
caption-inclusion = 어느 항이 중요한가. 세로선을 넘는 항은 모델에 들어갈 확률이 절반보다 크다.
caption-subsets = 확률이 가장 높은 부분집합들. 베이즈 인자는 항이 없는 모델과 비교한 것이다.
caption-averaged = 모든 모델의 예측을 각 모델의 확률로 평균한 것이다.
caption-fit-subset = 가장 유력한 부분집합의 적합 결과. 각 입력에서 안쪽 띠는 곡선을, 바깥쪽 띠는 새 관측을 { $level }의 확률로 담는다.

warning-unsquared = 값이 두 가지뿐인 입력({ $value })은 제곱해도 새 특징이 되지 않으므로 1차 항만 넣었다.
advice-unsquared = 잃는 정보는 없으며, 다른 입력에는 모든 거듭제곱을 썼다.
warning-degrees-left-out = 이 데이터로는 { $value }차 모델을 결정할 수 없어 그보다 낮은 차수만 비교했다.
advice-degrees-left-out = 더 유연한 곡선이 필요하면 --basis spline 옵션이나 정칙(proper) 사전분포를 쓴다.

## Calibration

mean-of-readings = { $reading }, { $count }회 평균
answer-within-noise = 적합한 곡선은 측정값({ $reading })에 이르지 않지만, { $x } 값이 { $low } ~ { $high }이면 잡음으로 설명된다({ $level } 구간).
answer-limits = 판정한계는 { $x } = { $decision }이다. 바탕 시료는 { $level }의 확률로 이보다 낮게 읽힌다. 검출한계는 { $detection }이며, 그 이상인 시료는 { $level }의 확률로 판정한계보다 높게 읽힌다.
answer-limits-readings = { $count ->
    [1] 이 한계는 한 번 측정한 값에 대한 것이고, 여러 번 측정한 평균에서는 더 낮아진다.
   *[other] 이 한계는 { $count }번 측정한 평균에 대한 것이다.
}
answer-no-detection = 검출한계가 없다. 어떤 { $x } 값도 { $level }의 확률로 바탕 시료와 구별되지 않는다.
column-sample = 시료
column-readings = 측정 횟수
column-also = 다른 구간
caption-readings = 가로 막대는 그 측정값을 설명하는 입력의 범위이다.
