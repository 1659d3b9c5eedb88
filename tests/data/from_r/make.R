# Writes the files in this folder, which hold what Python's writers cannot: Rscript make.R
library(haven)

survey <- data.frame(effect = c(2.5, 4, 7.25, 8, 9, 11), day = as.Date("2020-01-31") + 0:5)
survey$sex <- labelled(c(1, 2, 1, 2, 1, 2), c(Male = 1, Female = 2))
survey$rating <- labelled(c(1, 2, 3, 4, 2, 8), c("Don't know" = 8))
survey$dose <- labelled_spss(c(1, 2, 99, 5, 6, 7), c(Refused = 99), na_values = 99, label = "Dose (mg)")
write_sav(survey, "survey.sav")
saveRDS(survey, "survey.rds")
survey$dose <- labelled(c(1, 2, tagged_na("a"), 5, 6, 7), c(Refused = tagged_na("a")), label = "Dose (mg)")
write_dta(survey, "survey.dta")

plots <- data.frame(
  y = 1:5,
  level = factor(c("low", "high", NA, "low", "high"), levels = c("unused", "low", "high")),
  cyl = factor(c(4, 10, 4, 10, 4)),
  wet = c(TRUE, FALSE, TRUE, NA, TRUE),
  at = as.POSIXct("2020-01-31 06:00", tz = "UTC") + 0:4 * 6 * 3600,
  row.names = c("Åse", "Bo", "Cy", "Di", "Ed")
)
plots$grid <- matrix(1:10, 5)
other <- data.frame(u = c(1, 2, 3), v = c(2, 4, 7))
attr(other, "var.labels") <- c("Speed (m/s)", "")
model <- lm(v ~ u, other)
save(plots, model, other, file = "workspace.RData", compress = "xz")
