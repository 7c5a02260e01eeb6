<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>tally</groupId><artifactId>tally-feeder-parent</artifactId><version>1.3.0</version></parent>

  <artifactId>feeder-agent</artifactId>
  <description>The feeder, the sink and the owner's commands.</description>

  <dependencies>
    <dependency><groupId>tally</groupId><artifactId>feeder-beast</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.signal.forks</groupId><artifactId>noise-java</artifactId><version>0.1.1</version></dependency>
    <!-- 5.2 needs Java 21. -->
    <dependency><groupId>com.goterl</groupId><artifactId>lazysodium-java</artifactId><version>5.1.4</version></dependency>
    <dependency><groupId>net.java.dev.jna</groupId><artifactId>jna</artifactId><version>${jna.version}</version></dependency>
    <dependency><groupId>com.fazecast</groupId><artifactId>jSerialComm</artifactId><version>${jserialcomm.version}</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>${slf4j.version}</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>${slf4j.version}</version></dependency>
    <dependency><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId><version>1.11.0</version></dependency>
    <dependency><groupId>org.json</groupId><artifactId>json</artifactId><version>20251224</version></dependency>

    <dependency>
      <groupId>tally</groupId><artifactId>feeder-beast</artifactId><version>${project.version}</version>
      <type>test-jar</type><scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource><directory>src/main/resources</directory><filtering>true</filtering></resource>
    </resources>
    <plugins>
      <plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId></plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <!-- Only the build runs it. -->
        <configuration><excludes><exclude>tally/feeder/cli/ManPage.class</exclude></excludes></configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- For ./measure: src/bench, with the tests' fixtures, into target/bench-classes. -->
      <id>bench</id>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jmh</groupId><artifactId>jmh-core</artifactId><version>${jmh.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>bench</id><goals><goal>testCompile</goal></goals>
                <configuration>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/test/java</root><root>${project.basedir}/src/bench/java</root>
                  </compileSourceRoots>
                  <outputDirectory>${project.build.directory}/bench-classes</outputDirectory>
                  <generatedTestSourcesDirectory>${project.build.directory}/bench-sources</generatedTestSourcesDirectory>
                  <annotationProcessorPaths>
                    <path><groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-annprocess</artifactId><version>${jmh.version}</version></path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals><goal>build-classpath</goal></goals>
                <configuration><outputFile>${project.build.directory}/bench.classpath</outputFile></configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
