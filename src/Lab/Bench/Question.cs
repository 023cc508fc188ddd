using IndexSim.Studies;
using IndexSim.Studies.Tuning;

namespace IndexSim.Lab.Bench;

/// <summary>One of the commands that the workbench can run.</summary>
/// <param name="Title">Its name in the menu.</param>
/// <param name="Verb">The command.</param>
/// <param name="Flags">What follows the file on the command line.</param>
/// <param name="Ask">Turns a scenario into that command's study.</param>
internal sealed record Question(string Title, string Verb, string Flags, Func<Study, Study> Ask)
{
    public static IReadOnlyList<Question> All { get; } =
    [
        new("run", "run", "", study => study),
        new("forecast", "forecast", "", study => study.ForForecast()),
        new("size", "size", "", study => study.ForSizing()),
        .. new[] { "writeAmp", "bytesWrittenPerOp", "readsPerOp", "spaceAmp", "latencyP99", Goal.Cost }.Select(
            metric => new Question($"tune for the least {metric}", "tune", $" --minimise {metric}", study =>
                study.ForTuning(new Goal(metric))
            )
        ),
        new("tune for the most throughput", "tune", " --maximise throughput", study =>
            study.ForTuning(new Goal("throughput", Maximise: true))
        ),
    ];
}
