using IndexSim.Reports.Experiments;

namespace IndexSim.Tests;

public sealed class ExperimentTests
{
    public static TheoryData<string> Names { get; } = [.. Experiment.All.Select(experiment => experiment.Name)];

    [Theory]
    [MemberData(nameof(Names))]
    public void Every_stop_of_every_slider_has_an_answer_that_needs_no_simulation(string name)
    {
        Experiment experiment = Experiment.All.Single(one => one.Name == name);
        var cancelled = new CancellationToken(canceled: true);
        foreach (Control control in experiment.Controls)
        {
            Assert.Contains(control.Usual, control.Stops);
            Assert.All(control.Stops, stop =>
            {
                IReadOnlyDictionary<string, string> chosen = experiment.Choose(key => key == control.Key ? stop : null);
                Assert.DoesNotMatch("NaN|Infinity", experiment.Answers(chosen, cancelled).First().ToHtmlFragment());
            });
        }
    }
}
