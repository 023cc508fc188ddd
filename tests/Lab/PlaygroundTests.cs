using IndexSim.Studies.Teaching;

namespace IndexSim.Tests;

public sealed class PlaygroundTests
{
    [Fact]
    public void Every_structure_answers_as_a_sorted_set_does()
    {
        List<Call> story = [.. Call.Stream(place: 1, Call.MostInStory)];
        SortedSet<long> keys = [];
        foreach (Call call in story.Where(call => call.Kind != CallKind.Get))
        {
            _ = call.Kind == CallKind.Put ? keys.Add(call.Key) : keys.Remove(call.Key);
        }

        Assert.All(Enumerable.Range(0, Call.Keys), key =>
            Assert.All(Playground.After([.. story, new(CallKind.Get, key)]), one =>
                Assert.Equal(keys.Contains(key), one.Found.Count == 1)
            )
        );
        IReadOnlyList<Structure> scanned = Playground.After([.. story, new(CallKind.Scan, 10)]);
        Assert.All(scanned.Take(2), tree =>
            Assert.Equal(keys.Where(key => key >= 10).Take(Playground.ScanLength), tree.Found)
        );
        Assert.Contains("scan", Assert.Single(scanned[2].Events), StringComparison.Ordinal);
    }

    [Fact]
    public void A_get_ends_at_the_box_that_holds_its_key_and_visits_each_filter_that_it_counts()
    {
        IReadOnlyList<Call> story = Call.Stream(place: 2, count: 60);
        foreach (int key in Enumerable.Range(0, Call.Keys))
        {
            IReadOnlyList<Structure> all = Playground.After([.. story, new(CallKind.Get, key)]);
            Assert.All(all.Where(one => one.Found.Count > 0), one =>
                Assert.Contains($"{key}", one.Rows[one.Trail[^1].Row].Boxes[one.Trail[^1].Box])
            );

            Structure lsm = all.Single(one => one.HasFiles);
            Visit[] files = [.. lsm.Trail.Where(visit => lsm.Rows[visit.Row].Label != "memtable")];
            Assert.Equal(lsm.Last.FilterProbes, files.Length);
            Assert.Equal(
                lsm.Last.Reads > 0,
                files.Any(visit => !visit.Outcome.Contains("not read", StringComparison.Ordinal))
            );
        }
    }

    [Fact]
    public void A_B_tree_with_no_cache_writes_a_page_for_each_put()
    {
        Structure tree = Playground.After(Call.ParseAll("put 1, put 9, put 17, put 25, put 33, put 2, put 34"))[0];
        Assert.Equal(512, tree.Last.BytesWritten);
    }

    [Theory]
    [InlineData("put")]
    [InlineData("put 40")]
    [InlineData("put -1")]
    [InlineData("0 1")]
    [InlineData("put 1 2")]
    public void What_is_no_call_is_refused(string text) => Assert.Throws<FormatException>(() => Call.ParseAll(text));

    [Fact]
    public void A_story_that_is_too_long_is_refused() =>
        Assert.Throws<FormatException>(() => Call.ParseAll(string.Join(',', Call.Stream(1, Call.MostInStory + 1))));
}
