include "Rules/RuleClasses.td"
include "Rules/Folds.td"
include "Rules/Idioms.td"
include "Rules/Combines.td"
