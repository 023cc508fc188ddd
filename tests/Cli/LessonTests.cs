using System.Collections.Concurrent;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace IndexSim.Tests;

/// <summary>Runs every lesson's commands, and checks what its page prints and what it says of that.</summary>
public sealed partial class LessonTests
{
    private static readonly string Folder = Path.Combine(Shell.Repository, "docs", "lessons");
    private static readonly ConcurrentDictionary<string, (int Exit, string Out, string Error)> Outputs = [];

    public static TheoryData<string> Pages =>
        [.. Directory.GetFiles(Folder, "*-*.md").Select(path => Path.GetFileName(path)).Order()];

    [Theory]
    [MemberData(nameof(Pages))]
    public void A_page_shows_what_its_commands_print(string page)
    {
        string text = File.ReadAllText(Path.Combine(Folder, page));

        Assert.NotEmpty(Example().Matches(text));
        Assert.All(Example().Matches(text), example =>
        {
            (int exit, string output, string error) = Run(example.Groups["command"].Value);
            Assert.Equal(0, exit);
            Assert.DoesNotContain("Scale ", error);
            Assert.All((output + error).Split('\n'), line => Assert.InRange(line.Length, 0, 80));
            Assert.All(example.Groups["output"].Value.Split('\n'), line => Assert.Contains(line, output.Split('\n')));
        });
    }

    [Theory]
    [MemberData(nameof(Pages))]
    public void The_tool_carries_each_page_and_it_fits_80_columns(string page)
    {
        string[] name = Path.GetFileNameWithoutExtension(page).Split('-', 2);
        string text = Run($"lesson {name[0]}").Out;
        string withAnswer = Run($"lesson {name[1]} --answer").Out;

        Assert.Matches(@"(?s)\nPredict\n.*  3  .*\nWhat happens\n.*\$ indexsim .*\nExercise\n", text);
        Assert.DoesNotMatch(@"```|\*\*|##|\nAnswer\n", text);
        Assert.Contains("\nAnswer\n", withAnswer);
        Assert.Contains(name[1], Run("lesson").Out);
        Assert.All(withAnswer.Split('\n'), line => Assert.InRange(line.Length, 0, 80));
    }

    [Theory]
    [InlineData("five-minute cache-or-disk --ram-price 20", "cheapest cache is 2 GiB", "72.7 s")]
    [InlineData("explain oneil --topic oneil --set devices=nvme-ssd", "0.535", "simulated  0.144")]
    [InlineData("run fanout --set workload.distribution=zipfian --set engines.fanout=8", "3.83")]
    [InlineData("explain comparisons --topic comparisons --set engines.bloomBitsPerKey=0", "  150 ", "  174 ")]
    [InlineData("explain clustering --topic cache --set data.valueSize=1000 --set data.rows=1.5M", "0.0283", "0.0017")]
    [InlineData("run log-space --set engines.gc=greedy", "5.51")]
    [InlineData("run log-space --set workload.distribution=zipfian", "8.28")]
    [InlineData("run log-space --set engines.gc=greedy --set workload.distribution=zipfian", "5.72")]
    [InlineData("run flash-fullness --set devices.rawCapacity=1.28TB", "144k", "2.47")]
    [InlineData("run open-loop --set engines.l0Slowdown=20 --set engines.l0Stop=20", "12.2 us", "46.2k")]
    [InlineData("run filters --sweep engines.bloomBitsPerKey=5,6,7", "0.113", "0.069")]
    [InlineData("run merge-policies --set engines.bloomBitsPerKey=10", "0.024", "0.007")]
    public void An_exercise_gives_the_figures_of_its_answer(string command, params string[] figures) =>
        Assert.All(figures, figure => Assert.Contains(figure, Run(command).Out));

    [Fact]
    public void A_tree_that_copies_its_pages_has_a_coldest_one_too() =>
        Assert.Contains(
            "Its coldest pages are touched once in",
            Run("five-minute cache-or-disk --set engines=btree-cow").Out
        );

    [Fact]
    public void The_rule_gives_the_published_intervals()
    {
        Assert.Equal([410, 267, 880, 428, 524], BreakEven.Eras.Select(era => Math.Round(era.Rule.Seconds)));
        JsonNode json = JsonNode.Parse(
            Run("five-minute --ram-price $48 --device-price 999 --iops 6.2k --page-size 4k -f json").Out
        )!;
        Assert.Equal(880, Math.Round((double)json["breakEvenSeconds"]!));
    }

    [Fact]
    public void Disks_went_to_hours_while_flash_went_from_minutes_to_one()
    {
        JsonArray eras = JsonNode.Parse(Run("five-minute --eras -f json").Out)!.AsArray();
        double Minutes(string source) =>
            (double)eras.Single(era => ((string)era!["source"]!).Contains(source))!["breakEvenSeconds"]! / 60;

        // Graefe's table gives 5,248 s for the first, and Appuswamy et al. round the second to four hours.
        Sim.Near(5248 / 60.0, Minutes("2007 disk"), 0.01);
        Assert.InRange(Minutes("2018 disk"), 3 * 60, 4.5 * 60);
        Assert.InRange(Minutes("SATA"), 5, 10);
        Assert.InRange(Minutes("NVMe"), 0.5, 1.5);
    }

    [Theory]
    [InlineData("samsung-960-evo", 479)]
    [InlineData("samsung-pm9a3 --set devices.capacity=4TB", 400)]
    [InlineData("seagate-exos-x24", 480)]
    public void A_drive_costs_its_own_price_or_else_one_that_follows_its_size(string device, double price)
    {
        (_, string output, string error) = Run($"five-minute --device {device} --ram-price 5 -f json");

        Assert.Equal(price, (double)JsonNode.Parse(output)!["devicePrice"]!);
        Assert.Equal(device != "samsung-960-evo", error.Contains("has no price"));
    }

    [Fact]
    public void A_cache_that_holds_everything_is_priced_with_no_reads()
    {
        JsonNode largest = JsonNode.Parse(Run("five-minute cache-or-disk --ram-price 5 -f json").Out)![
            "caches"
        ]!.AsArray()[^1]!;

        Assert.Equal((128L * Size.GiB, 0), ((long)largest["cache"]!, (double)largest["reads"]!));
    }

    [Theory]
    [InlineData(5)]
    [InlineData(20)]
    public void The_cheapest_cache_has_its_edge_at_the_break_even_interval(int ramPrice)
    {
        JsonNode json = JsonNode.Parse(Run($"five-minute cache-or-disk --ram-price {ramPrice} -f json").Out)!;
        JsonNode[] caches = [.. json["caches"]!.AsArray()!];
        int best = Array.FindIndex(caches, cache => (long)cache["cache"]! == (long)json["cheapestCache"]!);

        Assert.InRange(
            (double)json["breakEvenSeconds"]!,
            (double)caches[best - 1]["coldestInterval"]!,
            (double)caches[best + 1]["coldestInterval"]!
        );
        Assert.All([caches[best - 1], caches[best + 1]], near =>
            Assert.InRange((double)near["cost"]! / (double)caches[best]["cost"]!, 1, 1.1)
        );
    }

    [Fact]
    public void An_LSM_inserts_hundreds_of_times_more_cheaply_on_a_disk()
    {
        (double formula, double simulated) = Topic("explain oneil --topic oneil", "Insert, against a B-tree");

        Assert.InRange(simulated, 0, 1 / 200.0);
        Sim.Near(formula, simulated, 0.1);
        Assert.Contains("2 x 0.00", Run("explain oneil --topic oneil").Out);
    }

    [Fact]
    public void A_wider_leveled_tree_writes_more_and_a_wider_tiered_one_less()
    {
        double[] written = Column("run fanout", "write-amp");
        double[] read = Column("run fanout", "rd/op");
        double[] space = Column("run fanout", "space");

        Assert.True(written[1] < written[3] && read[1] > read[3] && space[1] > space[3]);
        Assert.True(written[5] > written[7] && read[5] < read[7]);
        Assert.InRange(written[2] / written[..4].Min(), 1, 1.1);
        Assert.Equal((3.59, 4), Topic("explain fanout --topic fanout", "Best fanout"));
        Assert.InRange(
            Topic("explain comparisons --topic write", "Write amplification", last: true).Simulated / 41,
            0.4,
            0.7
        );
    }

    [Fact]
    public void The_cost_of_a_level_is_the_mean_of_the_table_below_it()
    {
        JsonNode formula = JsonNode.Parse(Run("explain comparisons --topic write -f json").Out)!.AsArray()[^1]!;
        double mean = formula["terms"]!.AsArray().Skip(1).Average(term => (double)term!["simulated"]!);

        Assert.StartsWith(Formula.Text($"A level below L0 costs {mean} "), (string)formula["reason"]!);
    }

    [Fact]
    public void Eight_billion_rows_take_33_83_and_235_comparisons()
    {
        const string Command = "explain comparisons --topic comparisons";
        (double Formula, double Simulated) tree = Topic(Command, "Get");
        (double Formula, double Simulated) get = Topic(Command, "Get", last: true);
        (double Formula, double Simulated) seek = Topic(Command, "Seek", last: true);

        Assert.Equal((33, 83, 235), (tree.Formula, get.Formula, seek.Formula));
        Assert.InRange(get.Simulated / tree.Simulated, 2, 3);
        Assert.InRange(seek.Simulated / tree.Simulated, 4.5, 5.5);
        Assert.InRange(Topic(Command, "Next, comparisons: linear").Simulated, 4, 9);
        Assert.InRange(
            Topic(Command, "Next, comparisons: heap\n").Simulated,
            Topic(Command, "Next, comparisons: heap that").Simulated + 0.1,
            2
        );
    }

    [Fact]
    public void A_non_clustered_tree_needs_a_hundred_times_the_cache()
    {
        double[] reads = Column("run clustering", "rd/op");

        Assert.True(reads[0] is > 0.9 and < 1 && reads[3] > 1.8 && reads[4] > 1);
        Assert.True(
            Topic("explain clustering --topic cache", "Cache", last: true).Simulated
                > 100 * Topic("explain clustering --topic cache", "Cache").Simulated
        );
    }

    [Fact]
    public void A_log_and_a_drive_both_trade_space_for_writes()
    {
        (double formula, double simulated) = Topic("explain log-space --topic write", "Write");
        double[] log = Column("run log-space", "write-amp");
        double[] rates = Column("run flash-fullness", "ops/s");

        Sim.Near(formula, simulated, 0.02);
        Assert.Equal(2.7, log[1], 1);
        Assert.InRange(log[3] - log[4], 0, 0.25);
        Assert.True(
            rates[0] is > 345e3 and < 355e3 && rates[3] < rates[0] / 7 && Column("run flash-fullness", "flash")[3] > 7
        );
    }

    [Fact]
    public void A_closed_loop_hides_the_stalls()
    {
        IReadOnlyList<CaseResult> phases = Study
            .Load("open-loop")
            .Run(cancellation: TestContext.Current.CancellationToken)
            .Results;

        Assert.True(
            phases[1].Metric("latencyP99") > 10_000 * phases[0].Metric("latencyP99")
                && phases[0].Metric("stallShare") > 0.5
        );
        Sim.Near(0.5, phases[1].Metric("throughput") / phases[0].Metric("throughput"), 0.1);
        Assert.Null(phases[2]["latencyP99"]);
    }

    [Fact]
    public void Steps_draw_every_kind_of_change_and_end_with_every_key()
    {
        JsonArray steps = JsonNode.Parse(Run("run steps --steps -f json").Out)!.AsArray();

        Assert.All(["splits a leaf", "flush", "merge", "GC"], word =>
            Assert.Contains(steps, step => ((string)step!["event"]!).Contains(word))
        );
        IEnumerable<string> everyKey = Enumerable.Range(0, 24).Select(key => $"{key}").Order();
        IEnumerable<JsonNode?> ends = steps.Where(step => (string?)step!["when"] == "end");
        Assert.All(ends, end => Assert.Equal(everyKey, LiveKeys(end!).Order()));
        Assert.All(Run("run steps --steps").Out.Split('\n'), line => Assert.InRange(line.Length, 0, 80));
    }

    [Theory]
    [InlineData("run quick-start --steps", "500 rows")]
    [InlineData("five-minute --iops 0", "above zero")]
    [InlineData("five-minute --ram-price cheap", "--ram-price")]
    [InlineData("five-minute --eras --iops 5", "its own figures")]
    [InlineData("five-minute starter", "workload.rate")]
    [InlineData("explain steps --topic colour", "Write amplification")]
    public void Bad_arguments_are_refused(string command, string message)
    {
        Assert.Equal(2, Run(command).Exit);
        Assert.Contains(message, Run(command).Error);
    }

    private static IEnumerable<string> LiveKeys(JsonNode step)
    {
        IEnumerable<JsonNode?> boxes = step["rows"]!.AsArray().SelectMany(row => row!["boxes"]!.AsArray());
        IEnumerable<string> keys = boxes.SelectMany(box => box!.AsArray()).Select(key => (string)key!);
        return keys.Except([PictureRow.Dead]);
    }

    private static (int Exit, string Out, string Error) Run(string command) =>
        Outputs.GetOrAdd(command, _ => Shell.Run(command.Split(' ')));

    private static (double Formula, double Simulated) Topic(string command, string topic, bool last = false)
    {
        MatchCollection matches = Regex.Matches(
            Run(command).Out,
            $@"(?s)\n{Regex.Escape(topic)}.*?([\d.,]+)\n  simulated  ([\d.,]+)"
        );
        GroupCollection figures = matches[last ? matches.Count - 1 : 0].Groups;
        return (Quantity.Read(figures[1].Value, Unit.Number), Quantity.Read(figures[2].Value, Unit.Number));
    }

    // A figure ends where its header does.
    private static double[] Column(string command, string header)
    {
        string[] lines =
        [
            .. Run(command)
                .Out.Split('\n')
                .SkipWhile(line => !line.StartsWith("engine", StringComparison.Ordinal))
                .TakeWhile(line => line.Length > 0),
        ];
        int end = lines[0].IndexOf(header, StringComparison.Ordinal) + header.Length;
        return [.. lines.Skip(1).Select(line => Quantity.Read(line[..end].Split(' ')[^1], Unit.Count))];
    }

    [GeneratedRegex("```sh\nindexsim (?<command>.*)\n```\n\n```text\n(?<output>(?s:.*?))\n```")]
    private static partial Regex Example();
}
