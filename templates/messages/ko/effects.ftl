## What each input does. An effect is a movement of one input, and what follows from it.

move-level = { $x } 값이 { $from }일 때에 비해 { $to }일 때
move-step = { $x } 값이 { $amount }만큼 커질 때
move-period = { $x } 기준으로 { $amount } 지날 때마다
move-curve = 곡선의 최저점({ $x } = { $from })에 비해 최고점({ $to })에서
move-cycle = 한 주기({ $amount }) 안에서 최저점({ $x } = { $from })에 비해 최고점({ $to })에서
move-at = { $held } 조건에서 { $movement }
effect-higher = { $movement } { $y } 값은 약 { $size } 높다({ $level } 신용구간 { $low } ~ { $high }).
effect-lower = { $movement } { $y } 값은 약 { $size } 낮다({ $level } 신용구간 { $low } ~ { $high }).
effect-higher-or-lower = { $movement } { $y } 값은 약 { $size } 높다({ $level } 신용구간 { $low } 낮음 ~ { $high } 높음).
effect-lower-or-higher = { $movement } { $y } 값은 약 { $size } 낮다({ $level } 신용구간 { $low } 낮음 ~ { $high } 높음).
effect-own-units = 입력이 대표값일 때 { $y } 값으로는 { $from }에서 { $to }까지 변하는 셈이다.
effects-rest = 효과 { $all }개 가운데 가장 확실한 { $shown }개만 적었다. 전체는 표에 있다.
effects-held = 각 비교는 나머지 입력을 고정한 것이며, 인과관계라는 뜻은 아니다.
answer-r-squared = 최소제곱 적합은 { $y } 분산의 { $share }만큼을 설명한다(R²).

period-year = 1년
period-month = 한 달
period-week = 한 주
period-day = 하루
period-hour = 한 시간
period-minute = 1분
period-second = 1초
days = { $count }일
one-cycle = { $x }, 한 주기

column-move = 비교
caption-changes = 나머지 입력을 고정했을 때 각 비교에서 나타나는 { $y }의 변화.
caption-effect = 데이터 위에 그린 적합 결과와 { $level } 신용구간.
caption-effects = 나머지 입력을 대표값에 고정했을 때 각 입력의 효과와 { $level } 신용구간. 점은 각 행을 그 대표값에 맞추어 옮긴 것이다.
caption-effects-rest = 그리지 않은 입력: { $count }개.
caption-fits = 그룹별 적합 곡선과 데이터. 띠는 곡선의 { $level } 신용구간이다.
caption-fits-many = 그룹 { $all }개 가운데 { $shown }개의 적합 곡선과 데이터.
