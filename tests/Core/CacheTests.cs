namespace IndexSim.Tests;

public class CacheTests
{
    [Theory]
    [InlineData(CachePolicy.Lru, "abcd a ef", "adef")]
    [InlineData(CachePolicy.Lru, "ab ab cdefg", "defg")]
    [InlineData(CachePolicy.Midpoint, "ab ab cdefg", "abfg")]
    [InlineData(CachePolicy.Clock, "a aaaa bcdefg", "aefg")]
    public void Each_policy_keeps_what_it_should(CachePolicy policy, string touches, string kept)
    {
        var cache = new Cache(policy, () => 4);
        int[] frames = new int[128];
        foreach (char item in touches.Where(char.IsLetter))
        {
            if (!cache.Touch(frames[item], item))
            {
                frames[item] = cache.Add(item, 1);
            }
        }

        Assert.Equal(kept, string.Concat("abcdefg".Where(item => cache.Holds(frames[item], item))));
    }
}
