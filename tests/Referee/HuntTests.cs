using System.Text.Json.Nodes;
using IndexSim.Referee.Commands;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Hunting;
using IndexSim.Studies.Accuracy;

namespace IndexSim.Tests;

/// <summary>How a hunt draws, scores and shrinks. No real engine runs here.</summary>
public class HuntTests
{
    public static TheoryData<string> Presets => [.. RealPresets.Names];

    [Theory]
    [MemberData(nameof(Presets))]
    public void Every_draw_is_a_valid_scenario_and_its_seed_gives_it_again(string preset)
    {
        for (int number = 0; number < 25; number++)
        {
            string Draw() => RealPresets.Find(preset)!.Draw(new Dice(new RandomStream(1, $"{number}"))).ToJsonString();

            Assert.Single(Study.Parse(Draw()).Cases);
            Assert.Equal(Draw(), Draw());
        }
    }

    [Fact]
    public void The_record_takes_the_error_that_nine_new_scenarios_in_ten_stay_within()
    {
        // The model is too low by a factor of 1.01, 1.02 and so on.
        static Trial Off(int percent) =>
            new(
                [],
                "",
                new Dictionary<string, double> { ["readsPerOp"] = 100 + percent },
                new Dictionary<string, double> { ["readsPerOp"] = 100 }
            );

        RecordEntry entry = Assert.Single(RecordCommand.Entries(Enumerable.Range(1, 19).Select(Off)));

        Assert.Equal(("readsPerOp", 19), (entry.Metric, entry.Scenarios));
        Assert.Equal(0.18, entry.Error, tolerance: 0.0011);
    }

    [Fact]
    public void Bytes_written_are_the_data_files_and_the_log_together()
    {
        Dictionary<string, double> real = new()
        {
            ["writeAmp"] = 3,
            ["walAmp"] = 1,
            ["readsPerOp"] = 0.001,
        };
        Dictionary<string, double> model = new()
        {
            ["writeAmp"] = 4,
            ["walAmp"] = 1,
            ["readsPerOp"] = 0.005,
        };

        Assert.Equal([null, 0.25, null], Score.Counts.Select(figure => figure.Error(model, real)));
    }

    [Fact]
    public void Shrinking_takes_away_all_that_the_miss_does_not_need()
    {
        JsonObject scenario = JsonNode
            .Parse(
                Sim.Json(
                    """
                    'data': { 'secondaryIndexes': [{ 'keySize': 8 }] },
                    'workload': { 'mix': { 'get': 1, 'put': 1 }, 'distribution': 'zipfian', 'theta': 0.9 },
                    'engines': [{ 'options': { 'cause': 1, 'bystander': 2 } }],
                    'run': { 'operations': 1000 }
                    """
                )
            )!
            .AsObject();

        // The model is wrong only about puts under one option.
        static Trial Play(JsonObject one)
        {
            bool misses =
                one["engines"]![0]!["options"]!["cause"] is not null && one["workload"]!["mix"]!["put"] is not null;
            Dictionary<string, double> real = new() { ["writeAmp"] = 1 };
            return new Trial(one, "", real, new Dictionary<string, double> { ["writeAmp"] = misses ? 2 : 1 });
        }

        Trial shrunk = Shrinker.Shrink(Play(scenario), tries: 20, Play);

        Assert.Equal(
            "{'data':{},'workload':{'mix':{'put':1},'distribution':'uniform'},"
                + "'engines':[{'options':{'cause':1}}],'run':{'operations':500}}",
            shrunk.Scenario.ToJsonString().Replace('"', '\'')
        );
    }
}
