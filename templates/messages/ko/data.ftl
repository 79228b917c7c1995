## Warnings about how the data were read.

warning-duplicate-data = 같은 데이터가 두 번 들어 있다({ $earlier }, { $value }). 그 행들을 두 번 세었으므로 구간이 지나치게 좁다.
advice-duplicate-data = 서로 다른 관측이 우연히 같은 경우가 아니라면 하나를 뺀다.

warning-similar-labels = 거의 같은 두 값을 서로 다른 범주로 읽었다: ‘{ $value }’, ‘{ $other }’.
advice-similar-labels = 같은 뜻이라면 표에서 표기를 통일한다.

warning-other-labels = { $file }에서 “{ $success }” 이외의 레이블 { $value }가지를 모두 ‘아니요’로 세었다: { $labels }.
advice-other-labels = 무응답을 뜻하는 레이블은 --missing 옵션으로 지정한다. 머리글 아래의 설명 문구라면 --first-line 옵션을 쓴다.

warning-unused-success = 사용한 열 가운데 예/아니요를 담은 열이 없어 --success { $value } 옵션은 아무 효과가 없었다.
advice-unused-success = 이 옵션을 빼거나 모델과 열을 다시 확인한다.

warning-group-skipped = 이 그룹은 행 { $value }개만으로는 추정할 수 없어 모든 결과에서 제외했다({ $cause }).
advice-group-skipped = 데이터를 더 모으거나 --prior 옵션으로 적분 가능한 사전분포를 준다.

## What was counted

counted-lifetimes = 사건은 모두 { $events }건, 중도절단은 { $censored }건이고, ‘{ $y }’의 합계는 { $total }이다.
counted-events = ‘{ $y }’의 합계는 { $events }, ‘{ $exposure }’의 합계는 { $total }이다.
counted-trials = 모두 { $trials }번의 시행 가운데 성공은 { $successes }번이다.
counted-outcomes = 모두 { $trials }건 가운데 ‘{ $label }’에 해당하는 것은 { $successes }건이다.
counted-categories = 모두 { $total }건 가운데 ‘{ $label }’에 해당하는 것은 { $count }건이다.
counted-yes = 예
rate-per-unit = 이 값은 ‘{ $exposure }’{ $unit } 한 단위당 횟수이다.
rate-per-amount = ‘{ $exposure }’ { $amount }당으로는 약 { $estimate }이다({ $level } 신용구간 { $low } ~ { $high }).
answer-prior-alone = 아직 데이터가 없다. 아래 내용은 모두 사전분포만으로 구한 것이다.
caption-prior-alone = 사전분포. 색칠한 부분은 { $level } 구간이다.
answer-other-categories = 더 작은 범주 { $count }개는 생략했다.

warning-impossible-limit = { $name }의 값은 { $low }에서 { $high } 사이에만 있을 수 있으므로, 기준값({ $value })에 대한 답은 데이터와 무관하다.
advice-impossible-limit = 기준값의 단위를 확인한다. 백분율은 5%처럼 기호를 붙여 쓴다.
