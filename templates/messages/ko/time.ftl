## Series in time, and dates

answer-time = 행의 순서는 { $column } 열을 따르며, 한 단계는 { $step }이다.
answer-rho-step = 한 단계 떨어진 잡음 사이의 자기상관은 약 { $estimate }이며({ $level } 신용구간 { $low } ~ { $high }), 모든 구간에 이를 반영했다.
answer-forecast-when = 가장 최근 행에서 { $step }단계 뒤({ $inputs })의 { $y } 예측값은 약 { $estimate }이고, { $level }의 확률로 { $low }에서 { $high } 사이에 있다.
answer-zone = 시각은 첫 행의 시간대(UTC{ $offset })로 나타냈다.

step-row = 흐른 시간과 관계없이 한 행
step-weekday = 평일 하루
step-year = { $count }년
step-month = { $count }개월
step-day = { $count }일
step-hour = { $count }시간
step-minute = { $count }분
step-second = { $count }초

warning-durations = { $value } 열의 시간 길이는 일 단위로 읽었다. 6:00:00은 0.25이다.
advice-durations = 시간 단위로 보려면 시트나 모형식에서 이 열에 24를 곱한다.
doubt-durations = { $value } 열의 단위는 하루이다.
