using IndexSim.Studies.Teaching;

namespace IndexSim.Tests;

/// <summary>What <c>explain</c> and <c>five-minute</c> do outside the lessons.</summary>
public sealed class ExplainTests : IDisposable
{
    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory();

    public void Dispose() => _folder.Delete(recursive: true);

    [Fact]
    public void The_read_formula_follows_the_runs_and_the_filters()
    {
        const string Small = "'memtableSize': '16KiB', 'bloomBitsPerKey': 5, 'fanout': 4";
        Study study = Sim.Parse(
            $$"""
            'data': { 'rows': 30000, 'loadOrder': 'random' },
            'workload': { 'mix': { 'put': 0.8, 'getAbsent': 0.1, 'scan': 0.1 }, 'scanLength': 1 },
            'host': { 'cache': 0 },
            'engines': [
              { 'name': 'leveling', 'type': 'lsm-lazy', 'runsPerLevel': 1, {{Small}} },
              { 'name': 'lazy', 'type': 'lsm-lazy', {{Small}} },
              { 'name': 'tiering', 'type': 'lsm-tiered', 'monkey': true, {{Small}} },
              { 'name': 'even filters', 'type': 'lsm-lazy', 'monkey': false, {{Small}} }
            ],
            'devices': 'simple',
            'run': { 'mode': 'count', 'warmup': 40000, 'operations': 40000 }
            """
        );

        IReadOnlyList<Explanation> explained = Explainer.Run(study, new RunOptions { Jobs = 1 });
        Formula[] On(Func<string, bool> topic) =>
            [.. explained.Select(one => one.Formulas.Single(f => topic(f.Topic)))];
        Formula[] gets = On(topic => topic == Formula.ReadAmp);
        double[] absent = [.. On(topic => topic.Contains("absent")).Select(formula => formula.Value)];

        Assert.Distinct(gets.Select(formula => formula.Value));
        Assert.Equal(absent.Order(), absent);

        // The formula has every level at its fullest. Scans, which read every run, are not in the simulated figure.
        Assert.All(gets, formula => Assert.InRange(formula.Simulated!.Value / formula.Value, 0.5, 1.1));
    }

    [Fact]
    public void An_unknown_topic_is_refused_with_no_simulation()
    {
        Study study = Sim.Parse("'engines': ['lsm-leveled', 'index-log']");

        InputException refusal = Assert.Throws<InputException>(() => Topics.Require(study, "nonsense"));

        Assert.Contains("Write amplification", refusal.Message);
    }

    [Fact]
    public void Every_topic_that_a_run_gives_is_known_before_it() =>
        Assert.All(Sim.TinyEngines.DistinctBy(engine => engine.Split(',')[0]), engine =>
        {
            Study study = Sim.Parse(
                $"'data': {{ 'rows': 300 }}, 'engines': {{ {engine} }}, 'workload': 'sysbench-update-index', "
                    + "'run': { 'mode': 'count', 'warmup': 0, 'operations': 300 }"
            );
            IEnumerable<Formula> formulas = Explainer.Run(study, new RunOptions()).SelectMany(one => one.Formulas);
            Assert.All(formulas, formula => Assert.Null(Record.Exception(() => Topics.Require(study, formula.Topic))));
        });

    [Theory]
    [InlineData("five-minute -o", "<dt>break-even</dt>")]
    [InlineData("five-minute --eras --report", "<td>2018 disk, Appuswamy</td>")]
    [InlineData("explain steps --topic space -o", "<h3>Space amplification</h3>")]
    [InlineData("explain steps --topic space --report", "<h3>Space amplification</h3>")]
    public void An_answer_can_be_a_page(string command, string markup)
    {
        string page = Path.Combine(_folder.FullName, "answer.html");

        Assert.Equal(0, Shell.Run([.. command.Split(' '), page]).Exit);
        Assert.StartsWith("<!DOCTYPE html>", File.ReadAllText(page));
        Assert.Contains(markup, File.ReadAllText(page));
    }
}
